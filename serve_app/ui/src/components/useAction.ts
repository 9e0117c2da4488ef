import { useState } from "react";

/** Runs what a button or form asks for, and keeps how it is going. */
export function useAction<Arguments extends unknown[]>(action: (...given: Arguments) => Promise<unknown>) {
  const [progress, setProgress] = useState<{ busy: boolean; error?: Error }>({ busy: false });

  async function run(...given: Arguments) {
    if (progress.busy) return;
    setProgress({ busy: true });
    try {
      await action(...given);
      setProgress({ busy: false });
    } catch (error) {
      setProgress({ busy: false, error: error as Error });
    }
  }

  return { run, ...progress };
}
