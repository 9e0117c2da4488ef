/** Reading and changing the channels. */

import useSWR from "swr";
import useSWRImmutable from "swr/immutable";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import type { Values } from "../forms/values";
import { refreshed } from "../store/status";

type Settings = Schemas["ChannelSettings"];

const SCAN_POLL_MS = 1_000;

export const useChannelTypes = () =>
  useSWRImmutable("channel types", () => answerOf(api.GET("/api/forms/channels")));

export function addChannel(settings: Values) {
  return refreshed(answerOf(api.POST("/api/channels", { body: settings as Settings })));
}

export function changeChannel(name: string, body: Values) {
  return refreshed(answerOf(api.PUT("/api/channels/{name}", { params: { path: { name } }, body })));
}

export function deleteChannel(name: string) {
  return refreshed(answerOf(api.DELETE("/api/channels/{name}", { params: { path: { name } } })));
}

export function testChannel(name: string) {
  return answerOf(api.POST("/api/channels/{name}/test", { params: { path: { name } } }));
}

export function beginScan(settings: Values) {
  return answerOf(api.POST("/api/channels/scan", { body: settings as Settings }));
}

export function giveNumber(name: string, number: string) {
  return answerOf(api.POST("/api/channels/{name}/scan", { params: { path: { name } }, body: { number } }));
}

/** `attempt` keeps the end of an earlier scan from showing. */
export function useScan(name: string, attempt: string) {
  const params = { path: { name } };
  return useSWR(["scan", attempt], () => answerOf(api.GET("/api/channels/{name}/scan", { params })), {
    refreshInterval: SCAN_POLL_MS,
  });
}
