/** Fetching and playing speech. Web Audio needs no `blob:` address, which the page's policy forbids. */

import { Refusal } from "../api/client";
import { fetchSpeech, loadHealth, type Speech } from "./api";
import { Trouble } from "./trouble";

let shared: AudioContext | undefined;

/** Browsers let sound start only from a click or a key. */
export function allowSound() {
  shared ??= new AudioContext();
  void shared.resume();
  return shared;
}

export async function soundOf(speech: Speech) {
  try {
    return await allowSound().decodeAudioData(await fetchSpeech(speech));
  } catch (error) {
    const status = error instanceof Refusal ? error.response.status : undefined;
    if (status === 409) throw new Trouble((await loadHealth()).tts.reason ?? "tts_off");
    throw new Trouble(status === 422 ? "wrong_language" : "no_service");
  }
}

/** Settles when the sound has ended, or at `stop`. */
export function play(buffer: AudioBuffer, stop: AbortSignal) {
  const context = allowSound();
  const source = new AudioBufferSourceNode(context, { buffer });
  return new Promise<void>((resolve) => {
    if (stop.aborted) return resolve();
    function end() {
      stop.removeEventListener("abort", end);
      source.stop();
      resolve();
    }
    source.onended = end;
    stop.addEventListener("abort", end);
    source.connect(context.destination);
    source.start();
  });
}
