/** Keeps the store in step with the gateway. */

import { stayConnected } from "../api/socket";
import type { ServerFrame } from "../api/types";
import { acknowledge, dropDelivered, sendUnacknowledged } from "./outbox";
import { addRoom, changeTranscript, loadRooms, removeRoom } from "./rooms";
import { useGateway } from "./state";
import { loadStatus } from "./status";
import { withMessage, withOpenTurns, withTurnEvent } from "./transcript";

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
  await Promise.all([loadStatus(), loadRooms()]);
}

function onFrame(frame: ServerFrame) {
  switch (frame.type) {
    case "subscribed":
      return changeTranscript(frame.task_id, (transcript) => withOpenTurns(transcript, frame.turns));
    case "agent_event":
      return changeTranscript(frame.data.task_id, (transcript) => withTurnEvent(transcript, frame.data));
    case "log":
      changeTranscript(frame.data.task_id, (transcript) => withMessage(transcript, frame.data));
      return dropDelivered();
    case "chat_ack":
      return acknowledge(frame);
    case "rooms":
      return frame.action === "created" ? addRoom(frame.data) : removeRoom(frame.data);
    case "status":
      return useGateway.setState({ status: frame.data });
    case "error":
      return console.error(frame.detail);
  }
}
