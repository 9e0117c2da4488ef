import { useEffect, useRef, useState } from "react";
import type { Words } from "./api";
import { Dictation } from "./dictation";

const UNSPACED = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff00-\uffef]{2}$/u;

type Phase = "idle" | "starting" | "warming" | "listening" | "finishing";

/** Writes what is said at the end of `text`. Each guess replaces the last, until a pause settles it. */
export function useDictation(text: string, onText: (text: string) => void) {
  const [phase, setPhase] = useState<Phase>("idle");
  const [loudness, setLoudness] = useState(0);
  const [error, setError] = useState<Error>();
  const dictation = useRef<Dictation>(undefined);
  const draft = useRef({ text, guess: "", onText });

  useEffect(() => {
    const { text: known, guess } = draft.current;
    // The message has been sent, or the person has taken over where the next guess would go.
    if (text !== known && (text === "" || !text.endsWith(guess))) dictation.current?.cancel();
    draft.current = { text, guess, onText };
  }, [text, onText]);

  useEffect(() => () => dictation.current?.cancel(), []);

  function onWords(words: Words) {
    setPhase((phase) => (phase === "warming" ? "listening" : phase));
    const { text, guess, onText } = draft.current;
    const settled = text.slice(0, text.length - guess.length);
    const added = spaceBetween(settled, words.text) + words.text;
    draft.current = { text: settled + added, guess: words.type === "partial" ? added : "", onText };
    onText(settled + added);
  }

  function onLoudness(loudness: number) {
    setPhase((phase) => (phase === "starting" ? "warming" : phase));
    setLoudness(loudness);
  }

  async function toggle() {
    if (dictation.current) {
      setPhase("finishing");
      return dictation.current.finish();
    }
    setError(undefined);
    setPhase("starting");
    draft.current.guess = "";
    dictation.current = new Dictation({ onWords, onLoudness });
    await dictation.current.run().catch(setError);
    dictation.current = undefined;
    setPhase("idle");
  }

  return { phase, loudness, error, toggle, dismiss: () => setError(undefined) };
}

function spaceBetween(before: string, after: string) {
  if (!after || !/\S$/.test(before)) return "";
  return UNSPACED.test(before.slice(-1) + after.slice(0, 1)) ? "" : " ";
}
