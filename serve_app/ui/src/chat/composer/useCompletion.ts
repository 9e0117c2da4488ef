import { type KeyboardEvent, useState } from "react";
import { useGateway } from "../../store/state";
import { useAgents } from "../../store/status";
import { type Suggestion, suggest } from "./suggest";
import { useCommands } from "./useCommands";

/** The suggestions for the text before the caret, and the keys that choose among them. */
export function useCompletion(beforeCaret: string, accept: (suggestion: Suggestion) => void) {
  const commands = useCommands();
  const agents = useAgents();
  const rooms = useGateway(({ rooms }) => rooms) ?? [];
  const [choice, setChoice] = useState({ beforeCaret, index: 0, dismissed: false });
  if (choice.beforeCaret !== beforeCaret) setChoice({ beforeCaret, index: 0, dismissed: false });

  const suggestions = choice.dismissed ? [] : suggest(beforeCaret, { commands, agents, rooms });
  const chosen = suggestions[choice.index] ?? suggestions[0];
  const move = (by: number) =>
    setChoice({ ...choice, index: (choice.index + by + suggestions.length) % suggestions.length });

  /** Tells whether it has used the key. */
  function takeKey({ key, shiftKey }: KeyboardEvent) {
    if (!chosen || shiftKey) return false;
    if (key === "ArrowDown") move(1);
    else if (key === "ArrowUp") move(-1);
    else if (key === "Enter" || key === "Tab") accept(chosen);
    else if (key === "Escape") setChoice({ ...choice, dismissed: true });
    else return false;
    return true;
  }

  return { suggestions, chosen, takeKey };
}
