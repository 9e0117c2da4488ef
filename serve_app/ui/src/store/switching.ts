/**
 * Goes to the task that a command from this tab has switched to. Every tab hears of the switch, but only
 * this one gets the command's acknowledgement, and either may come first.
 */

import { navigate } from "wouter/use-hash-location";
import type { ChatAck, TasksFrame } from "../api/types";
import { roomPath } from "../paths";

const sentFromHere = new Set<number>();
const taskIdByRequest = new Map<number, string>();

export function noteSent({ message_id }: ChatAck) {
  if (!message_id) return;
  sentFromHere.add(message_id);
  switchIfAskedHere(message_id);
}

export function noteSwitch({ action, data, request_id }: TasksFrame) {
  if (action !== "switched" || !request_id || Array.isArray(data)) return;
  taskIdByRequest.set(request_id, data.id);
  switchIfAskedHere(request_id);
}

function switchIfAskedHere(requestId: number) {
  const taskId = taskIdByRequest.get(requestId);
  if (!taskId || !sentFromHere.has(requestId)) return;
  taskIdByRequest.delete(requestId);
  navigate(roomPath(taskId));
}
