/** A room's messages, open turns and board, as plain functions over values. */

import type { Card, Message, OpenTurn, TurnEvent } from "../api/types";
import { advance, resumeTurn, type Steps, type Turn } from "./turn";

interface Page {
  messages: Message[];
  hasOlder: boolean;
}

export interface Transcript extends Page {
  roomId: string;
  turns: Turn[];
  board: Card[];
  /** By message id. The gateway stores no steps, so only answers that were watched have them. */
  steps: Record<number, Steps>;
}

export function emptyTranscript(roomId: string): Transcript {
  return { roomId, messages: [], hasOlder: false, turns: [], board: [], steps: {} };
}

export function lastMessageId({ messages }: Transcript) {
  return messages.at(-1)?.id ?? 0;
}

export function withOlderPage(transcript: Transcript, { messages, hasOlder }: Page): Transcript {
  return { ...transcript, messages: [...messages, ...transcript.messages], hasOlder };
}

/** An answer takes the place of the turn that wrote it. */
export function withMessage(transcript: Transcript, message: Message): Transcript {
  if (message.id <= lastMessageId(transcript)) return transcript;
  const { messages, turns, steps } = transcript;
  const answered = turns.find(({ id }) => id === message.turn_id);
  return {
    ...transcript,
    messages: [...messages, message],
    turns: turns.filter((turn) => turn !== answered),
    steps: answered ? { ...steps, [message.id]: answered.steps } : steps,
  };
}

export function withOpenTurns(transcript: Transcript, turns: OpenTurn[]): Transcript {
  return { ...transcript, turns: turns.map(resumeTurn) };
}

export function withBoard(transcript: Transcript, board: Card[]): Transcript {
  return { ...transcript, board };
}

export function withChangedMessage(transcript: Transcript, changed: Message): Transcript {
  return {
    ...transcript,
    messages: transcript.messages.map((old) => (old.id === changed.id ? changed : old)),
  };
}

export function withOnlyNewest(transcript: Transcript, count: number): Transcript {
  const messages = transcript.messages.slice(-count);
  const steps = Object.entries(transcript.steps).filter(([id]) => Number(id) >= (messages[0]?.id ?? 0));
  return { ...transcript, messages, steps: Object.fromEntries(steps), hasOlder: true };
}

export function withTurnEvent(transcript: Transcript, event: TurnEvent): Transcript {
  const known = transcript.turns.find(({ id }) => id === event.turn_id);
  const others = transcript.turns.filter((turn) => turn !== known);
  const turn = advance(known, event);
  return { ...transcript, turns: turn ? [...others, turn].sort((a, b) => a.id - b.id) : others };
}
