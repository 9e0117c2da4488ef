import { useCallback, useLayoutEffect, useRef, useState } from "react";

const SLACK_PX = 4;

/** Follows new text while the reader is at the end, and otherwise leaves them where they are. */
export function useReadingPosition(oldestId: number | undefined) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const last = useRef({ top: 0, toEnd: 0, oldestId, isAtEnd: true });
  const [isAtEnd, setIsAtEnd] = useState(true);

  const note = useCallback(({ scrollTop, scrollHeight, clientHeight }: HTMLElement) => {
    const toEnd = scrollHeight - scrollTop;
    // Text that grows also leaves the end behind, but only the reader scrolls up.
    const stays = last.current.isAtEnd && scrollTop >= last.current.top;
    const isAtEnd = stays || toEnd - clientHeight <= SLACK_PX;
    last.current = { ...last.current, top: scrollTop, toEnd, isAtEnd };
    setIsAtEnd(isAtEnd);
  }, []);

  const goToEnd = useCallback(() => {
    if (!scroller.current) return;
    scroller.current.scrollTop = scroller.current.scrollHeight;
    note(scroller.current);
  }, [note]);

  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view || !content.current) return;
    const sizes = new ResizeObserver(() => (last.current.isAtEnd ? goToEnd() : note(view)));
    sizes.observe(view);
    sizes.observe(content.current);
    view.onscroll = () => note(view);
    return () => sizes.disconnect();
  }, [note, goToEnd]);

  // Older messages are put above what is being read, which must not move.
  useLayoutEffect(() => {
    if (!scroller.current || oldestId === last.current.oldestId) return;
    last.current.oldestId = oldestId;
    scroller.current.scrollTop = scroller.current.scrollHeight - last.current.toEnd;
  }, [oldestId]);

  return { scroller, content, isAtEnd, goToEnd };
}
