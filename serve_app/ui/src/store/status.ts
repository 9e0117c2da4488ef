/** The gateway's agents and channels. */

import useSWR from "swr";
import { answerOf, api } from "../api/client";
import type { Agent } from "../api/types";
import { useGateway } from "./state";

const NOBODY: Agent[] = [];
const REFRESH_MS = 5_000;

export const useAgents = () => useGateway(({ status }) => status?.agents ?? NOBODY);

/** For a view that shows what no frame tells of: uptime, queues, calls, and a pairing code that has expired. */
export function useLiveStatus() {
  const data = useGateway(({ status }) => status);
  const isRunning = useGateway(({ connection }) => connection === "running");
  const { error, mutate } = useSWR(isRunning && "status", loadStatus, { refreshInterval: REFRESH_MS });
  return { data, error, mutate };
}

export async function loadStatus() {
  const before = useGateway.getState().status;
  const status = await answerOf(api.GET("/api/status"));
  // A frame that came meanwhile may be newer.
  if (useGateway.getState().status === before) useGateway.setState({ status });
}

/** Waits until the store shows what the call has changed. */
export async function refreshed<T>(call: Promise<T>) {
  const result = await call;
  await loadStatus();
  return result;
}
