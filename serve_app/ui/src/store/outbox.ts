/** A message's way from draft to transcript. Its client id makes sending it again harmless. */

import { nanoid } from "nanoid";
import { send } from "../api/socket";
import type { ChatAck, StoredFile } from "../api/types";
import { currentTexts } from "../texts";
import { changeDraft, type Draft, NO_DRAFT, type Outgoing, useGateway } from "./state";
import { lastMessageId } from "./transcript";

/** No setting allows more. Far above it the gateway hangs up, and the message would be sent without end. */
const MOST_CHARACTERS = 1_000_000;

export const isReady = ({ text, uploads }: Draft) =>
  (text.trim() !== "" || uploads.length > 0) && uploads.every(({ stored }) => stored);

export function sendDraft(roomId: string, draft: Draft) {
  if (!isReady(draft)) return;
  const content = draft.text.trim().toWellFormed();
  const files = draft.uploads.flatMap(({ stored }) => stored ?? []);
  changeDraft(roomId, () => ({ ...NO_DRAFT, refused: undefined }));
  // A refusal may be a time-out after which the message was stored all the same.
  const refused = draft.refused?.message;
  const isRepeat = JSON.stringify([refused?.content, refused?.files]) === JSON.stringify([content, files]);
  say(roomId, content, files, isRepeat ? refused?.clientId : undefined);
}

export function say(roomId: string, content: string, files: StoredFile[] = [], clientId = nanoid()) {
  const message = { clientId, roomId, content, files };
  if (content.length > MOST_CHARACTERS) return returnToDraft(message, currentTexts().composer.tooLong);
  useGateway.setState(({ outbox }) => ({ outbox: [...outbox, message] }));
  transmit(message);
}

export function sendUnacknowledged() {
  for (const message of useGateway.getState().outbox) {
    if (!message.messageId) transmit(message);
  }
}

export function acknowledge({ client_id, message_id, detail }: ChatAck) {
  const { outbox } = useGateway.getState();
  const index = outbox.findIndex(({ clientId }) => clientId === client_id);
  const message = outbox[index];
  if (!message) return;
  if (message_id) {
    useGateway.setState({ outbox: outbox.with(index, { ...message, messageId: message_id }) });
    dropDelivered();
  } else {
    useGateway.setState({ outbox: outbox.toSpliced(index, 1) });
    returnToDraft(message, detail ?? "");
  }
}

export function dropDelivered() {
  const { outbox, transcript } = useGateway.getState();
  const isDelivered = ({ roomId, messageId }: Outgoing) =>
    messageId && (transcript?.roomId !== roomId || messageId <= lastMessageId(transcript));
  useGateway.setState({ outbox: outbox.filter((message) => !isDelivered(message)) });
}

function transmit({ clientId, roomId, content, files }: Outgoing) {
  send({ type: "chat", client_id: clientId, task_id: roomId, content, files });
}

function returnToDraft(message: Outgoing, reason: string) {
  const returned = message.files.map((stored) => ({ key: nanoid(), name: stored.name, share: 1, stored }));
  changeDraft(message.roomId, ({ text, uploads }) => ({
    text: text ? `${message.content}\n${text}` : message.content,
    uploads: [...returned, ...uploads],
    refused: { message, reason },
  }));
}
