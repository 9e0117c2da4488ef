/** One dictation: the microphone, streamed to `/ws/asr`. */

import { type DictationFrames, loadHealth, type Words } from "./api";
import { loudness, type Pcm, record, SAMPLE_RATE } from "./microphone";
import { Trouble } from "./trouble";

interface Listener {
  onLoudness(loudness: number): void;
  onWords(words: Words): void;
}

export class Dictation {
  readonly #listener: Listener;
  readonly #ended = Promise.withResolvers<void>();
  readonly #recording = new AbortController();
  #socket?: WebSocket;
  /** What was said while the socket was opening. */
  #unsent: (Pcm | string)[] = [];
  #isFinishing = false;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Settles when it is over, with the microphone released. */
  async run() {
    this.#start().catch(this.#ended.reject);
    try {
      await this.#ended.promise;
    } finally {
      this.#recording.abort();
      this.#socket?.close();
    }
  }

  /** Stops listening, and waits for the last words. */
  finish() {
    if (!this.#socket || this.#isFinishing) this.cancel();
    this.#isFinishing = true;
  }

  cancel() {
    this.#ended.resolve();
  }

  async #start() {
    if (!isSecureContext) throw new Trouble("insecure");
    const { reason } = (await loadHealth()).asr;
    if (reason) throw new Trouble(reason);
    const { signal } = this.#recording;
    if (!signal.aborted) await record((pcm) => this.#onBlock(pcm), signal);
  }

  #onBlock(pcm: Pcm) {
    this.#socket ??= this.#connect();
    this.#listener.onLoudness(loudness(pcm));
    this.#send(pcm);
    if (!this.#isFinishing) return;
    this.#recording.abort();
    this.#say({ type: "flush" });
  }

  #connect() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/asr`);
    socket.onopen = () => {
      for (const frame of this.#unsent.splice(0)) socket.send(frame);
    };
    socket.onmessage = ({ data }) => this.#onFrame(JSON.parse(data));
    socket.onclose = () => this.#ended.reject(new Trouble("lost"));
    this.#say({ type: "config", sample_rate: SAMPLE_RATE });
    return socket;
  }

  #onFrame(frame: DictationFrames["server"]) {
    if (frame.type === "error") return this.#ended.reject(new Trouble(frame));
    this.#listener.onWords(frame);
    if (frame.flushed && this.#isFinishing) this.#ended.resolve();
  }

  #say(frame: DictationFrames["client"]) {
    this.#send(JSON.stringify(frame));
  }

  #send(frame: Pcm | string) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(frame);
    else this.#unsent.push(frame);
  }
}
