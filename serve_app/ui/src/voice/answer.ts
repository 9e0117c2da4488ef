/** An answer that is read while it is still being written. */

import { sentencesOf } from "./sentences";

const PAUSE_MS = 3_000;
const PASSAGE_CHARACTERS = 200;
const HAS_ENDED = /\p{Sentence_Terminal}$/u;

export class Answer {
  isWhole = false;
  #markdown = "";
  #sentences?: string[];
  #grewAt = 0;
  /** Not a position, since the stored answer may leave out some of what was streamed. */
  readonly #read: string[] = [];

  constructor(readonly agent: string) {}

  update(markdown: string) {
    if (markdown === this.#markdown) return;
    this.#markdown = markdown;
    this.#sentences = undefined;
    this.#grewAt = Date.now();
  }

  /** Whether its agent is in the middle of speaking, so that others should wait. */
  get hasTheFloor() {
    return this.#read.length > 0 && !this.isWhole && !this.#isPaused;
  }

  /** The next sentences that are complete, if any. The first goes alone, so that the sound starts soon. */
  takePassage() {
    const wanted = this.#read.length > 0 ? PASSAGE_CHARACTERS : 1;
    let passage = "";
    for (const sentence of this.#unread()) {
      if (passage.length >= wanted) break;
      this.#read.push(sentence);
      // A heading or a list item has no full stop, and the voice would run on into the next.
      passage += HAS_ENDED.test(sentence) ? `${sentence} ` : `${sentence}.\n`;
    }
    return passage.trim();
  }

  get #isPaused() {
    return Date.now() - this.#grewAt > PAUSE_MS;
  }

  #unread() {
    this.#sentences ??= sentencesOf(this.#markdown);
    const lastIsComplete = this.isWhole || (this.#isPaused && HAS_ENDED.test(this.#sentences.at(-1) ?? ""));
    const unread = this.#sentences.slice(0, lastIsComplete ? undefined : -1);
    for (const sentence of this.#read) {
      const index = unread.indexOf(sentence);
      if (index >= 0) unread.splice(index, 1);
    }
    return unread;
  }
}
