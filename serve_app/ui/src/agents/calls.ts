/** Reading and changing the team. */

import useSWRImmutable from "swr/immutable";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import type { Values } from "../forms/values";
import { refreshed } from "../store/status";

export const useAgentTypes = () =>
  useSWRImmutable("agent types", () => answerOf(api.GET("/api/forms/agents")));

export const usePrograms = () => useSWRImmutable("programs", () => answerOf(api.GET("/api/programs")));

export function addAgent(settings: Values) {
  return refreshed(answerOf(api.POST("/api/agents", { body: settings as Schemas["Agent"] })));
}

export function changeAgent(name: string, body: Values) {
  return refreshed(answerOf(api.PUT("/api/agents/{name}", { params: { path: { name } }, body })));
}

export function deleteAgent(name: string) {
  return refreshed(answerOf(api.DELETE("/api/agents/{name}", { params: { path: { name } } })));
}

export function testAgent(name: string) {
  return answerOf(api.POST("/api/agents/{name}/test", { params: { path: { name } } }));
}
