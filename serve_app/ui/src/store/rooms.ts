/** The list of rooms, and following the one that is open. */

import { answerOf, api } from "../api/client";
import { send } from "../api/socket";
import type { Room } from "../api/types";
import { dropDelivered } from "./outbox";
import { useGateway } from "./state";
import { emptyTranscript, lastMessageId, type Transcript, withOlderPage } from "./transcript";

const PAGE_SIZE = 50;

export async function loadRooms() {
  useGateway.setState({ rooms: await answerOf(api.GET("/api/rooms")) });
}

/** Adds the room, or renames it. */
export function putRoom(room: Room) {
  useGateway.setState(({ rooms = [] }) => {
    const index = rooms.findIndex(({ id }) => id === room.id);
    return { rooms: index < 0 ? [...rooms, room] : rooms.with(index, room) };
  });
}

export function removeRoom(room: Room) {
  useGateway.setState(({ rooms }) => ({ rooms: rooms?.filter(({ id }) => id !== room.id) }));
}

export function setUnread(roomId: string, isUnread: boolean) {
  const { unread } = useGateway.getState();
  if (unread.includes(roomId) === isUnread) return;
  useGateway.setState({ unread: isUnread ? [...unread, roomId] : unread.filter((id) => id !== roomId) });
}

/** Follows a room from its last known message on, until `stop`. Each new socket needs a new call. */
export async function followRoom(roomId: string, stop: AbortSignal) {
  let { transcript } = useGateway.getState();
  if (transcript?.roomId !== roomId) {
    transcript = withOlderPage(emptyTranscript(roomId), await fetchPage(roomId));
    if (stop.aborted) return;
    useGateway.setState({ transcript });
    dropDelivered();
  }
  send({ type: "subscribe", task_id: roomId, after: lastMessageId(transcript) });
  stop.addEventListener("abort", () => send({ type: "unsubscribe", task_id: roomId }));
}

/** Coming back then costs one page, however much was said meanwhile. */
export function leaveRoom(roomId: string) {
  if (useGateway.getState().transcript?.roomId === roomId) useGateway.setState({ transcript: undefined });
}

export async function loadOlder({ roomId, messages }: Transcript) {
  const before = messages[0]?.id;
  const page = await fetchPage(roomId, before);
  changeTranscript(roomId, (now) => (now.messages[0]?.id === before ? withOlderPage(now, page) : now));
}

/** Does nothing if the room has been left meanwhile. */
export function changeTranscript(roomId: string, change: (transcript: Transcript) => Transcript) {
  const { transcript } = useGateway.getState();
  if (transcript?.roomId === roomId) useGateway.setState({ transcript: change(transcript) });
}

/** Asks for one message too many, to learn whether there are older ones. */
async function fetchPage(roomId: string, before?: number) {
  const params = { path: { task_id: roomId }, query: { limit: PAGE_SIZE + 1, before } };
  const messages = await answerOf(api.GET("/api/tasks/{task_id}/messages", { params }));
  return { messages: messages.slice(-PAGE_SIZE), hasOlder: messages.length > PAGE_SIZE };
}
