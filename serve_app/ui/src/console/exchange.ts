/** A prompt and its answer as they are watched live, as plain functions over values. */

import type { Schemas, SessionEvent, SessionQuestion, ToolStep } from "../api/types";
import { withTool } from "../store/turn";

export interface Exchange {
  /** Unknown if it was sent from elsewhere. */
  prompt?: string;
  text: string;
  reasoning: string;
  tools: ToolStep[];
  questions: SessionQuestion[];
  end?: Schemas["SessionEnded"];
}

export const newExchange = (prompt?: string): Exchange => ({
  prompt,
  text: "",
  reasoning: "",
  tools: [],
  questions: [],
});

export const isRunning = (exchanges: Exchange[]) => exchanges.length > 0 && !exchanges.at(-1)?.end;

export function withEvent(exchanges: Exchange[], event: SessionEvent): Exchange[] {
  const all = isRunning(exchanges) ? exchanges : [...exchanges, newExchange()];
  return all.with(-1, advanced(all.at(-1) as Exchange, event));
}

export function withoutQuestion(exchanges: Exchange[], id: string): Exchange[] {
  return exchanges.map((each) => ({ ...each, questions: each.questions.filter((open) => open.id !== id) }));
}

function advanced(exchange: Exchange, event: SessionEvent): Exchange {
  switch (event.type) {
    case "text":
    case "reasoning":
      return { ...exchange, [event.type]: exchange[event.type] + event.delta };
    case "tool":
      return { ...exchange, tools: withTool(exchange.tools, event) };
    case "question":
      return { ...exchange, questions: [...exchange.questions.filter(({ id }) => id !== event.id), event] };
    case "ended":
      return { ...exchange, text: event.text || exchange.text, questions: [], end: event };
  }
}
