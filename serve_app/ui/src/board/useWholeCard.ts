import { useEffect, useState } from "react";
import type { Card } from "../api/types";
import { fetchWholeCard } from "../store/cards";

const CUT_MARK = "…";

/** The card's brief and result: as the frame has cut them at first, and then whole. */
export function useWholeCard(taskId: string, { id, brief, result }: Card) {
  const [fetched, setFetched] = useState<{ whole?: Card; error?: Error }>({});

  useEffect(() => {
    if (!brief.endsWith(CUT_MARK) && !result?.endsWith(CUT_MARK)) return;
    let isWanted = true;
    fetchWholeCard(taskId, id).then(
      (whole) => isWanted && setFetched({ whole }),
      (error) => isWanted && setFetched({ error }),
    );
    return () => {
      isWanted = false;
      setFetched({});
    };
  }, [taskId, id, brief, result]);

  return { brief, result, ...fetched.whole, error: fetched.error };
}
