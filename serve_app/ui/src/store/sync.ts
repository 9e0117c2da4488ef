/** Keeps the store in step with the gateway. */

import { send, stayConnected } from "../api/socket";
import type { ServerFrame } from "../api/types";
import { acknowledge, dropDelivered, sendUnacknowledged } from "./outbox";
import { loadQuestions, noteQuestion, setQuestionsOf } from "./questions";
import { changeTranscript, loadRooms, putRoom, removeRoom, setUnread } from "./rooms";
import { useGateway } from "./state";
import { loadStatus } from "./status";
import { noteSent, noteSwitch } from "./switching";
import { loadTasks, noteTasks } from "./tasks";
import { withBoard, withChangedMessage, withMessage, withOpenTurns, withTurnEvent } from "./transcript";

const GATHER_MS = 70;

const gathered: ServerFrame[] = [];
let gathering: number | undefined;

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
  send({ type: "watch" });
  await Promise.all([loadStatus(), loadRooms(), loadTasks(), loadQuestions()]);
}

/** Deltas gather for a moment, so that however many agents stream, the page is drawn once for all. */
function onFrame(frame: ServerFrame) {
  gathered.push(frame);
  if (frame.type !== "agent_event" || !gathering) applyGathered();
}

function applyGathered() {
  clearTimeout(gathering);
  gathering = gathered.length > 0 ? setTimeout(applyGathered, GATHER_MS) : undefined;
  for (const frame of gathered.splice(0)) apply(frame);
}

function apply(frame: ServerFrame) {
  switch (frame.type) {
    case "subscribed":
      setUnread(frame.task_id, false);
      setQuestionsOf(frame.task_id, frame.questions);
      return changeTranscript(frame.task_id, (transcript) =>
        withBoard(withOpenTurns(transcript, frame.turns), frame.board),
      );
    case "board":
      return changeTranscript(frame.task_id, (transcript) => withBoard(transcript, frame.data));
    case "question":
      return noteQuestion(frame.data, frame.action === "new");
    case "unread":
      return setUnread(frame.task_id, true);
    case "log_changed":
      return changeTranscript(frame.data.task_id, (transcript) => withChangedMessage(transcript, frame.data));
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
