/** The preview of a turn that is queued or running. */

import type { OpenTurn, ToolStep, TurnEvent } from "../api/types";

interface GrowingText {
  text: string;
  /** What the gateway's offsets count. `text.length` would count an emoji twice. */
  codePoints: number;
}

export interface Steps {
  reasoning: GrowingText;
  tools: ToolStep[];
}

export interface Turn {
  id: number;
  agent: string;
  /** Its place in the queue, or null once it runs. */
  position: number | null;
  answer: GrowingText;
  steps: Steps;
}

export function resumeTurn(open: Omit<OpenTurn, "request_id">): Turn {
  return {
    id: open.turn_id,
    agent: open.agent,
    position: open.position,
    answer: growingText(open.text),
    steps: { reasoning: growingText(open.reasoning), tools: open.tools },
  };
}

/** The turn after the event, unless it is over. */
export function advance(turn: Turn | undefined, event: TurnEvent): Turn | undefined {
  switch (event.kind) {
    case "queued":
    case "started":
      return resumeTurn({ ...event, text: "", reasoning: "", tools: [] });
    case "text":
      return turn && { ...turn, answer: grow(turn.answer, event) };
    case "reasoning":
      return turn && { ...turn, steps: { ...turn.steps, reasoning: grow(turn.steps.reasoning, event) } };
    case "tool":
      return turn && { ...turn, steps: { ...turn.steps, tools: withTool(turn.steps.tools, event.tool) } };
    case "ended":
      return undefined;
  }
}

function growingText(text: string): GrowingText {
  return { text, codePoints: [...text].length };
}

/** A delta that does not fit is left out: the stored answer will have it. */
function grow(sofar: GrowingText, { text, offset }: TurnEvent): GrowingText {
  if (!text || offset !== sofar.codePoints) return sofar;
  return { text: sofar.text + text, codePoints: offset + [...text].length };
}

export function withTool(tools: ToolStep[], tool: ToolStep | null) {
  if (!tool) return tools;
  const index = tools.findIndex(({ call_id }) => call_id === tool.call_id);
  return index < 0 ? [...tools, tool] : tools.with(index, tool);
}
