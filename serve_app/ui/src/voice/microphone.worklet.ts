/** Runs on the browser's audio thread, and turns the microphone's signal into blocks of 16-bit PCM. */

declare const sampleRate: number;
declare function registerProcessor(name: string, processor: unknown): void;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}

const BLOCKS_A_SECOND = 10;

/** Resamples by itself, because Firefox connects a microphone only to a context of the device's own rate. */
class PcmEncoder extends AudioWorkletProcessor {
  readonly #rate: number;
  readonly #block: Int16Array;
  #filled = 0;
  /** The input that the next output sample averages, and how much of its span that covers. */
  #sum = 0;
  #covered = 0;

  constructor({ processorOptions }: AudioWorkletNodeOptions) {
    super();
    this.#rate = processorOptions.rate;
    this.#block = new Int16Array(this.#rate / BLOCKS_A_SECOND);
  }

  process([input]: Float32Array[][]) {
    // An unplugged microphone has no channel, and is silent.
    for (const sample of input?.[0] ?? new Float32Array(128)) {
      let share = this.#rate / sampleRate;
      while (this.#covered + share >= 1) {
        this.#emit(this.#sum + sample * (1 - this.#covered));
        share -= 1 - this.#covered;
        this.#sum = this.#covered = 0;
      }
      this.#sum += sample * share;
      this.#covered += share;
    }
    return true;
  }

  #emit(sample: number) {
    this.#block[this.#filled++] = Math.max(-1, Math.min(1, sample)) * 0x7fff;
    if (this.#filled < this.#block.length) return;
    this.port.postMessage(this.#block);
    this.#filled = 0;
  }
}

registerProcessor("pcm", PcmEncoder);
