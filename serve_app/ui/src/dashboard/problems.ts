/** What needs a person, most pressing first, each with the place where it is fixed. */

import type { Agent, Channel, Status } from "../api/types";
import { agentPath, channelPath, newAgentPath, roomPath } from "../paths";
import { useGateway } from "../store/state";
import { useDashboardTexts } from "./texts";

type Texts = ReturnType<typeof useDashboardTexts>;

export interface Problem {
  what: string;
  detail?: string;
  isFault?: boolean;
  fix: string;
  path: string;
}

export function useProblems({ agents, channels }: Status): Problem[] {
  const texts = useDashboardTexts();
  const { problems, fixes } = texts;
  const questions = useGateway(({ questions }) => questions);
  const rooms = useGateway(({ rooms }) => rooms) ?? [];
  const tasksById = useGateway(({ tasks }) => tasks);
  return [
    ...questions.map(({ kind, agent, text, task_id }) => ({
      what: problems[kind](agent),
      detail: text,
      fix: fixes.answer,
      path: roomPath(task_id),
    })),
    ...agents.flatMap((agent) => ofAgent(agent, texts) ?? []),
    ...channels.flatMap((channel) => ofChannel(channel, texts) ?? []),
    ...[ofTeam(agents, texts) ?? []].flat(),
    ...rooms
      .filter(({ id }) => tasksById[id]?.status === "paused")
      .map(({ id, name }) => ({ what: problems.paused(name), fix: fixes.open, path: roomPath(id) })),
  ].toSorted((a: Problem, b: Problem) => Number(!!b.isFault) - Number(!!a.isFault));
}

function ofTeam(agents: Agent[], { problems, fixes }: Texts): Problem | undefined {
  const adding = { fix: fixes.addAgent, path: newAgentPath() };
  if (agents.length === 0) return { what: problems.noAgents, ...adding };
  if (agents.some(({ type }) => type === "demo")) return { what: problems.demo, ...adding };
  if (!agents.some(({ is_master, enabled }) => is_master && enabled)) {
    return { what: problems.noMaster, fix: fixes.chooseMaster, path: agentPath() };
  }
}

function ofAgent(
  { name, status: { state, detail, guardian } }: Agent,
  { problems, fixes }: Texts,
): Problem | undefined {
  const checking = { fix: fixes.check, path: agentPath(name) };
  if (state === "offline" && detail !== "starting")
    return { what: problems.offline(name), detail, isFault: true, ...checking };
  if (state === "online" && guardian?.guarded === false)
    return { what: problems.unguarded(name), ...checking };
}

function ofChannel(channel: Channel, { problems, fixes }: Texts): Problem | undefined {
  const {
    name,
    owners,
    allowed_chats,
    status: { state, detail },
  } = channel;
  const path = channelPath(name);
  if (state === "disabled" || detail === "starting") return;
  if (state !== "connected")
    return { what: problems.notConnected(name), detail, isFault: true, fix: fixes.check, path };
  if (detail) return { what: problems.troubled(name), detail, fix: fixes.check, path };
  if (owners.length + allowed_chats.length === 0)
    return { what: problems.noOwner(name), fix: fixes.pair, path };
}
