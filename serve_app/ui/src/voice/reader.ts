/** Reads a room's new answers aloud, one after the other. */

import { useGateway } from "../store/state";
import { lastMessageId, type Transcript } from "../store/transcript";
import { Answer } from "./answer";
import { play, soundOf } from "./speaker";
import { Trouble } from "./trouble";

const LOOK_AGAIN_MS = 100;

interface Listener {
  onReading(isReading: boolean): void;
  onTrouble(trouble: Error): void;
}

export class Reader {
  readonly #listener: Listener;
  readonly #unsubscribe: () => void;
  /** By turn, in the order in which they began. */
  readonly #waiting = new Map<number, Answer>();
  readonly #skipped = new Set<number>();
  readonly #reported = new Set<unknown>();
  #lastMessageId?: number;
  #reading?: AbortController;

  /** Without a transcript to go on from, it starts at the end of the first that it sees. */
  constructor(roomId: string, from: Transcript | undefined, listener: Listener) {
    if (from?.roomId === roomId) this.#lastMessageId = lastMessageId(from);
    this.#listener = listener;
    const follow = ({ transcript } = useGateway.getState()) => {
      if (transcript?.roomId === roomId) this.#follow(transcript);
    };
    this.#unsubscribe = useGateway.subscribe(follow);
    follow();
  }

  /** Silences what is being read, and what waits. */
  skip() {
    for (const turnId of this.#waiting.keys()) this.#drop(turnId);
    this.#reading?.abort();
    this.#reading = undefined;
    this.#listener.onReading(false);
  }

  close() {
    this.#unsubscribe();
    this.skip();
  }

  #follow(transcript: Transcript) {
    const { messages, turns } = transcript;
    const known = this.#lastMessageId ?? lastMessageId(transcript);
    this.#lastMessageId = lastMessageId(transcript);
    for (const message of messages.slice(messages.findLastIndex(({ id }) => id <= known) + 1)) {
      if (message.role === "agent" && message.turn_id !== null) {
        this.#hear(message.turn_id, message.sender, message.content, true);
      }
    }
    for (const { id, agent, answer } of turns) if (answer.text) this.#hear(id, agent, answer.text, false);
    for (const [turnId, answer] of this.#waiting) {
      // It was cancelled, or had nothing to say.
      if (!answer.isWhole && !turns.some(({ id }) => id === turnId)) this.#waiting.delete(turnId);
    }
    if (this.#waiting.size > 0 && !this.#reading) void this.#readAll();
  }

  #hear(turnId: number, agent: string, markdown: string, isWhole: boolean) {
    if (this.#skipped.has(turnId)) return;
    const answer = this.#waiting.get(turnId) ?? new Answer(agent);
    answer.update(markdown);
    answer.isWhole = isWhole;
    this.#waiting.set(turnId, answer);
  }

  /** Fetches each passage while the one before it plays. */
  async #readAll() {
    this.#reading = new AbortController();
    const { signal } = this.#reading;
    let playing = Promise.resolve();
    while (this.#waiting.size > 0 && !signal.aborted) {
      const sound = await this.#nextSound(signal);
      if (sound) {
        await playing;
        if (signal.aborted) return;
        this.#listener.onReading(true);
        playing = play(sound, signal);
      }
      if (this.#waiting.size === 0) await playing;
    }
    if (!signal.aborted) this.skip();
  }

  async #nextSound(stop: AbortSignal) {
    for (const [turnId, answer] of this.#waiting) {
      try {
        const text = answer.takePassage();
        if (text) return await this.#fetch(text, answer.agent);
      } catch (error) {
        if (!stop.aborted) this.#giveUp(turnId, error as Error);
        return;
      }
      if (answer.isWhole) this.#drop(turnId);
      else if (answer.hasTheFloor) break;
    }
    await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
  }

  async #fetch(text: string, agent: string) {
    const sound = await soundOf({ text, agent });
    this.#reported.delete("no_service");
    return sound;
  }

  /** A trouble is told once, and not for every answer. */
  #giveUp(turnId: number, error: Error) {
    if (!(error instanceof Trouble && error.cause === "wrong_language")) this.#drop(turnId);
    if (!(error instanceof Trouble) || this.#reported.has(error.cause)) return;
    this.#reported.add(error.cause);
    this.#listener.onTrouble(error);
  }

  #drop(turnId: number) {
    this.#waiting.delete(turnId);
    this.#skipped.add(turnId);
  }
}
