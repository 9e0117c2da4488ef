/** What could complete the `/command`, task name or `@name` that ends at the caret. */

import type { Agent, Command, Room } from "../../api/types";

const COMMAND = /^[/／](\S*)$/;
/** `/resumetask` needs no name, so Enter must send it until one is begun. */
const TASK_NAME =
  /^([/／](?:(?:switchtask|deletetask|切换任务|删除任务) +|(?:resumetask|继续任务) +(?=\S)))(.*)$/i;
/** After a letter or digit, an @ belongs to an e-mail address. */
const MENTION = /(?<![A-Za-z0-9])[@＠]([^\s@＠]*)$/;

export interface Suggestion {
  /** Where the text that it replaces starts. */
  start: number;
  word: string;
  /** What a command takes. */
  parameters?: string;
  help?: string;
}

interface Known {
  commands: Command[];
  agents: Agent[];
  rooms: Room[];
}

export function suggest(beforeCaret: string, { commands, agents, rooms }: Known): Suggestion[] {
  const [, taskCommand, taskName = ""] = TASK_NAME.exec(beforeCaret) ?? [];
  if (taskCommand) return matchingTasks(rooms, taskName).map((word) => ({ word, start: taskCommand.length }));

  const command = COMMAND.exec(beforeCaret);
  const typed = command ?? MENTION.exec(beforeCaret);
  if (!typed) return [];
  const prefix = (typed[1] ?? "").toLowerCase();
  const found = command ? matchingCommands(commands, prefix) : matchingAgents(agents, prefix);
  // With nothing left to complete, Enter should send.
  if (found.every(({ word }) => word.slice(1).toLowerCase() === prefix)) return [];
  return found.map((match) => ({ ...match, start: typed.index }));
}

function matchingCommands(commands: Command[], prefix: string) {
  return commands
    .map(({ usage, help }) => ({
      word: usage.replace(/ .*/, ""),
      parameters: usage.replace(/\S+/, ""),
      help,
    }))
    .filter(({ word }) => word.toLowerCase().startsWith(`/${prefix}`));
}

function matchingTasks(rooms: Room[], typed: string) {
  const names = new Set(rooms.filter(({ kind }) => kind === "task").map(({ name }) => name));
  const newestFirst = [...names].reverse();
  // Enter must not turn "Trip" into "Trip 2".
  if (newestFirst.some((name) => name.toLowerCase() === typed.trim().toLowerCase())) return [];
  return newestFirst.filter((name) => name.toLowerCase().startsWith(typed.toLowerCase()));
}

function matchingAgents(agents: Agent[], prefix: string) {
  return agents.flatMap(({ name, aliases, enabled, description }) => {
    const match = [name, ...aliases].find((known) => known.toLowerCase().startsWith(prefix));
    return enabled && match ? [{ word: `@${match}`, help: description }] : [];
  });
}
