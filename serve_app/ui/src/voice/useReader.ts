import { useEffect, useRef, useState } from "react";
import { useGateway } from "../store/state";
import type { Reader } from "./reader";
import { allowSound } from "./speaker";

/** Reads the room aloud while `isOn`. */
export function useReader(roomId: string, isOn: boolean, onTrouble: (trouble: Error) => void) {
  const [isReading, onReading] = useState(false);
  const reader = useRef<Reader>(undefined);

  useEffect(() => {
    if (!isOn) return;
    const stop = new AbortController();
    const { signal } = stop;
    // After a reload the switch is still on, but the browser waits for a click or a key.
    for (const gesture of ["click", "keydown"]) addEventListener(gesture, allowSound, { signal });
    const { transcript } = useGateway.getState();
    import("./reader").then(({ Reader }) => {
      if (!signal.aborted) reader.current = new Reader(roomId, transcript, { onReading, onTrouble });
    }, onTrouble);
    return () => {
      stop.abort();
      reader.current?.close();
    };
  }, [roomId, isOn, onTrouble]);

  return { isReading, skip: () => reader.current?.skip() };
}
