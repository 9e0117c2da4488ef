/** Why speech did not work. */

import { Refusal } from "../api/client";
import { useTexts } from "../texts";
import { useVoiceTexts, type VoiceTexts } from "./texts";

type Kind = keyof VoiceTexts["troubles"];

/** One that the page has words for, or else the gateway's own. */
export class Trouble extends Error {
  constructor(readonly cause: Kind | { detail: string }) {
    super();
  }
}

export function useExplanation(error: Error | undefined) {
  const { troubles } = useVoiceTexts();
  const { unreachable } = useTexts();
  if (error instanceof Trouble) {
    return typeof error.cause === "string" ? troubles[error.cause] : error.cause.detail;
  }
  return error && (error instanceof Refusal ? error.message : unreachable);
}
