import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button } from "../components/Button";
import { useTexts } from "../texts";
import styles from "./Scroller.module.css";
import { useReadingPosition } from "./useReadingPosition";

interface Props {
  oldestId?: number;
  /** Changes when the reader has written, which takes them to the end. */
  lastWritten?: string | number;
  /** Called while the reader is at the end, where old messages are not missed. */
  onAtEnd?: () => void;
  children: ReactNode;
}

/** A conversation, which follows new text unless the reader has scrolled back. */
export function Scroller({ oldestId, lastWritten, onAtEnd, children }: Props) {
  const { chat } = useTexts();
  const { scroller, content, isAtEnd, goToEnd } = useReadingPosition(oldestId);

  useEffect(() => {
    if (lastWritten) goToEnd();
  }, [lastWritten, goToEnd]);

  useEffect(() => {
    if (isAtEnd) onAtEnd?.();
  }, [isAtEnd, onAtEnd]);

  return (
    <div className={styles.frame}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keys must be able to scroll it. */}
      <div ref={scroller} tabIndex={0} role="log" aria-label={chat.messages} className={styles.scroller}>
        <div ref={content} className={styles.column}>
          {children}
        </div>
      </div>
      {!isAtEnd && (
        <Button look="outlined" className={styles.toEnd} onClick={goToEnd}>
          <ArrowDown />
          {chat.toNewest}
        </Button>
      )}
    </div>
  );
}
