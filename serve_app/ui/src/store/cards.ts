/** Reading and changing a task's cards. What has changed comes back in a `board` frame. */

import { answerOf, api } from "../api/client";
import type { Card } from "../api/types";
import { useGateway } from "./state";

export type CardFields = Pick<Card, "agent" | "brief" | "depends_on">;

const NO_CARDS: Card[] = [];

export const useBoard = (taskId: string) =>
  useGateway(({ transcript }) => (transcript?.roomId === taskId ? transcript.board : NO_CARDS));

export async function fetchWholeCard(task_id: string, number: number) {
  const board = await answerOf(api.GET("/api/tasks/{task_id}/board", { params: { path: { task_id } } }));
  return board.find(({ id }) => id === number);
}

export function addCard(task_id: string, body: CardFields) {
  return answerOf(api.POST("/api/tasks/{task_id}/cards", { params: { path: { task_id } }, body }));
}

/** Saving a card as it was must not have its work done again. */
export async function editCard(task_id: string, card: Card, body: CardFields) {
  if (JSON.stringify({ ...card, ...body }) === JSON.stringify(card)) return;
  const params = { path: { task_id, number: card.id } };
  await answerOf(api.PUT("/api/tasks/{task_id}/cards/{number}", { params, body }));
}

export function cancelCard(task_id: string, number: number) {
  const params = { path: { task_id, number } };
  return answerOf(api.POST("/api/tasks/{task_id}/cards/{number}/cancel", { params }));
}

export function retryCard(task_id: string, number: number) {
  const params = { path: { task_id, number } };
  return answerOf(api.POST("/api/tasks/{task_id}/cards/{number}/retry", { params }));
}

export function reassignCard(task_id: string, number: number, agent: string) {
  const params = { path: { task_id, number } };
  return answerOf(api.POST("/api/tasks/{task_id}/cards/{number}/reassign", { params, body: { agent } }));
}
