import workletUrl from "./microphone.worklet?worker&url";
import { Trouble } from "./trouble";

export const SAMPLE_RATE = 16_000;

export type Pcm = Int16Array<ArrayBuffer>;

/** Gives `onBlock` a tenth of a second at a time, until `stop`. */
export async function record(onBlock: (pcm: Pcm) => void, stop: AbortSignal) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } }).catch((error) => {
    throw new Trouble(error.name === "NotAllowedError" ? "refused" : "no_microphone");
  });
  const context = new AudioContext();
  function release() {
    for (const track of stream.getTracks()) track.stop();
    void context.close();
  }
  if (stop.aborted) return release();
  stop.addEventListener("abort", release);

  await context.audioWorklet.addModule(workletUrl);
  if (stop.aborted) return;
  const encoder = new AudioWorkletNode(context, "pcm", {
    channelCount: 1,
    channelCountMode: "explicit",
    processorOptions: { rate: SAMPLE_RATE },
  });
  encoder.port.onmessage = ({ data }) => stop.aborted || onBlock(data);
  // The encoder's output is silent, but some browsers run only what leads to the speakers.
  context.createMediaStreamSource(stream).connect(encoder).connect(context.destination);
}

/** From 0 to 1. */
export function loudness(pcm: Pcm) {
  return Math.sqrt(pcm.reduce((peak, sample) => Math.max(peak, sample), 0) / 0x7fff);
}
