import { useEffect, useState } from "react";

const TYPING_PAUSE_MS = 300;

/** What is being typed, as it was at the last pause. */
export function useSettled(typed: string) {
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return settled;
}
