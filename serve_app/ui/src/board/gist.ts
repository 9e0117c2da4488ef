import type { Card } from "../api/types";

const CLAUSE = /\s*[(（](?:after|replaces|依赖|替换)\s*[@＠#＃][^)）]*[)）]/gi;

/** A master's brief holds the mention and the card's ties, which a tile shows in its own way. */
export function gistOf({ agent, brief }: Pick<Card, "agent" | "brief">) {
  const rest = brief.startsWith(`@${agent} `) ? brief.slice(agent.length + 2) : brief;
  return rest.replace(CLAUSE, "").trim();
}
