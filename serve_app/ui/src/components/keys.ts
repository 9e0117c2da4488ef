import type { KeyboardEvent } from "react";

/** Safari ends a composition before the key that ended it arrives, and marks that key so. */
const INPUT_METHOD_KEY = 229;

/** Such a key belongs to an input method, as for Chinese. */
export const isComposing = (event: KeyboardEvent) =>
  event.nativeEvent.isComposing || event.keyCode === INPUT_METHOD_KEY;

export const isSendKey = (event: KeyboardEvent) =>
  event.key === "Enter" && !event.shiftKey && !isComposing(event);
