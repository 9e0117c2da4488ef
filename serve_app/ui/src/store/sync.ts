/** Keeps the store in step with the gateway. */

import { stayConnected } from "../api/socket";
import type { ServerFrame } from "../api/types";
import { acknowledge, dropDelivered, sendUnacknowledged } from "./outbox";
import { changeTranscript, loadRooms, putRoom, removeRoom } from "./rooms";
import { useGateway } from "./state";
import { loadStatus } from "./status";
import { noteSent, noteSwitch } from "./switching";
import { loadTasks, noteTasks } from "./tasks";
import { withBoard, withMessage, withOpenTurns, withQuestion, withTurnEvent } from "./transcript";

/** Goes on until the function that it returns is called. */
export function stayInSync() {
  const stop = new AbortController();
  void stayConnected(
    { onOpen, onFrame, onConnection: (connection) => useGateway.setState({ connection }) },
    stop.signal,
  );
  return () => stop.abort();
}

async function onOpen() {
  // Before any room is followed, so that a message is acknowledged before it shows in the transcript.
  sendUnacknowledged();
  await Promise.all([loadStatus(), loadRooms(), loadTasks()]);
}

function onFrame(frame: ServerFrame) {
  switch (frame.type) {
    case "subscribed":
      return changeTranscript(frame.task_id, (transcript) =>
        withBoard(withOpenTurns({ ...transcript, questions: frame.questions }, frame.turns), frame.board),
      );
    case "board":
      return changeTranscript(frame.task_id, (transcript) => withBoard(transcript, frame.data));
    case "question":
      return changeTranscript(frame.data.task_id, (transcript) =>
        withQuestion(transcript, frame.data, frame.action === "new"),
      );
    case "agent_event":
      return changeTranscript(frame.data.task_id, (transcript) => withTurnEvent(transcript, frame.data));
    case "log":
      changeTranscript(frame.data.task_id, (transcript) => withMessage(transcript, frame.data));
      return dropDelivered();
    case "chat_ack":
      acknowledge(frame);
      return noteSent(frame);
    case "tasks":
      noteTasks(frame);
      return noteSwitch(frame);
    case "rooms":
      return frame.action === "deleted" ? removeRoom(frame.data) : putRoom(frame.data);
    case "status":
      return useGateway.setState({ status: frame.data });
    case "error":
      return console.error(frame.detail);
  }
}
