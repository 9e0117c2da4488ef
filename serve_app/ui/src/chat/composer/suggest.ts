/** What could complete the `/command` or `@name` that ends at the caret. */

import type { Agent, Command } from "../../api/types";

const COMMAND = /^[/／](\S*)$/;
/** After a letter or digit, an @ belongs to an e-mail address. */
const MENTION = /(?<![A-Za-z0-9])[@＠]([^\s@＠]*)$/;

export interface Suggestion {
  /** Where the text that it replaces starts. */
  start: number;
  word: string;
  label: string;
  help: string;
}

export function suggest(beforeCaret: string, commands: Command[], agents: Agent[]): Suggestion[] {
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
    .map(({ usage, help }) => ({ word: usage.replace(/ .*/, ""), label: usage, help }))
    .filter(({ word }) => word.toLowerCase().startsWith(`/${prefix}`));
}

function matchingAgents(agents: Agent[], prefix: string) {
  return agents.flatMap(({ name, aliases, enabled, description }) => {
    const match = [name, ...aliases].find((known) => known.toLowerCase().startsWith(prefix));
    return enabled && match ? [{ word: `@${match}`, label: `@${match}`, help: description }] : [];
  });
}
