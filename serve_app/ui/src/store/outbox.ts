/** A message's way from draft to transcript. Its client id makes sending it again harmless. */

import { nanoid } from "nanoid";
import { send } from "../api/socket";
import type { ChatAck } from "../api/types";
import { currentTexts } from "../texts";
import { type Draft, type Outgoing, useGateway } from "./state";
import { lastMessageId } from "./transcript";

/** No setting allows more. Far above it the gateway hangs up, and the message would be sent without end. */
const MOST_CHARACTERS = 1_000_000;

export function setDraft(roomId: string, draft: Draft) {
  useGateway.setState(({ drafts }) => ({ drafts: { ...drafts, [roomId]: draft } }));
}

export function sendDraft(roomId: string, { text, refused }: Draft) {
  const content = text.trim().toWellFormed();
  if (!content) return;
  setDraft(roomId, { text: "" });
  // A refusal may be a time-out after which the message was stored all the same.
  say(roomId, content, refused?.message.content === content ? refused.message.clientId : undefined);
}

export function say(roomId: string, content: string, clientId = nanoid()) {
  const message = { clientId, roomId, content };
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

function transmit({ clientId, roomId, content }: Outgoing) {
  send({ type: "chat", client_id: clientId, task_id: roomId, content, files: [] });
}

function returnToDraft(message: Outgoing, reason: string) {
  const typedSince = useGateway.getState().drafts[message.roomId]?.text;
  const text = typedSince ? `${message.content}\n${typedSince}` : message.content;
  setDraft(message.roomId, { text, refused: { message, reason } });
}
