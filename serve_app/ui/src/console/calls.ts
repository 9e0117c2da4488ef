/** One agent's own sessions. */

import useSWR from "swr";
import { answerOf, api } from "../api/client";
import type { SessionQuestion } from "../api/types";

export interface SessionName {
  name: string;
  session_id: string;
}

export function useSessions(name: string) {
  return useSWR(["sessions", name], () =>
    answerOf(api.GET("/api/agents/{name}/sessions", { params: { path: { name } } })),
  );
}

export function createSession(name: string, title: string) {
  return answerOf(api.POST("/api/agents/{name}/sessions", { params: { path: { name } }, body: { title } }));
}

export function deleteSession(path: SessionName) {
  return answerOf(api.DELETE("/api/agents/{name}/sessions/{session_id}", { params: { path } }));
}

export function fetchHistory(path: SessionName) {
  return answerOf(api.GET("/api/agents/{name}/sessions/{session_id}/messages", { params: { path } }));
}

export function prompt(path: SessionName, content: string) {
  return answerOf(
    api.POST("/api/agents/{name}/sessions/{session_id}/prompt", { params: { path }, body: { content } }),
  );
}

export function abort(path: SessionName) {
  return answerOf(api.POST("/api/agents/{name}/sessions/{session_id}/abort", { params: { path } }));
}

export function reply(name: string, { id }: SessionQuestion, answer: string) {
  const params = { path: { name, question_id: id } };
  return answerOf(api.POST("/api/agents/{name}/questions/{question_id}/reply", { params, body: { answer } }));
}

export function reject(name: string, { id }: SessionQuestion) {
  const params = { path: { name, question_id: id } };
  return answerOf(api.POST("/api/agents/{name}/questions/{question_id}/reject", { params }));
}
