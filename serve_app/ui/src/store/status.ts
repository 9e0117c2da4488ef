/** The gateway's agents and channels. */

import { answerOf, api } from "../api/client";
import type { Agent } from "../api/types";
import { useGateway } from "./state";

const NOBODY: Agent[] = [];

export const useAgents = () => useGateway(({ status }) => status?.agents ?? NOBODY);

export async function loadStatus() {
  useGateway.setState({ status: await answerOf(api.GET("/api/status")) });
}
