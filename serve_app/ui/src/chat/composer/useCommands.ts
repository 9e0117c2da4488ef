import { useEffect, useState } from "react";
import { answerOf, api } from "../../api/client";
import type { Command } from "../../api/types";
import { usePreferences } from "../../store/preferences";
import { useGateway } from "../../store/state";

export function useCommands() {
  const language = usePreferences(({ language }) => language);
  const isRunning = useGateway(({ connection }) => connection === "running");
  const [commands, setCommands] = useState<Partial<Record<typeof language, Command[]>>>({});

  useEffect(() => {
    if (!isRunning) return;
    answerOf(api.GET("/api/commands", { params: { query: { language } } })).then(
      (listed) => setCommands((known) => ({ ...known, [language]: listed })),
      console.warn, // Commands can still be typed out.
    );
  }, [language, isRunning]);

  return commands[language] ?? [];
}
