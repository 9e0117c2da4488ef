/** What this browser remembers. */

import { create } from "zustand";
import { persist } from "zustand/middleware";

interface Preferences {
  theme: "dark" | "light";
  language: "en" | "zh";
  isBoardFolded: boolean;
  boardLayout: "columns" | "graph";
  /** In pixels, by task id. */
  boardHeights: Record<string, number | undefined>;
}

export const usePreferences = create(
  persist<Preferences>(
    () => ({
      theme: "dark",
      language: navigator.language.startsWith("zh") ? "zh" : "en",
      isBoardFolded: false,
      boardLayout: "columns",
      boardHeights: {},
    }),
    { name: "agw.preferences" },
  ),
);
