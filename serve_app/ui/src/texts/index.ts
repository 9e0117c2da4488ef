/** Everything that the page says, in the chosen language. */

import type { Room } from "../api/types";
import { usePreferences } from "../store/preferences";
import { en, type Texts } from "./en";
import { zh } from "./zh";

const TEXTS = { en, zh };

export const useTexts = () => TEXTS[usePreferences(({ language }) => language)];

export const currentTexts = () => TEXTS[usePreferences.getState().language];

/** Makes the hook for texts that load with their own view. */
export function textsIn<T>(en: T, zh: NoInfer<T>) {
  return function useOwnTexts() {
    return { en, zh }[usePreferences(({ language }) => language)];
  };
}

export const roomName = (room: Room, texts: Texts) =>
  room.kind === "default" ? texts.rooms.defaultName : room.name;
