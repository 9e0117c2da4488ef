import { type KeyboardEvent, type PointerEvent, type RefObject, useSyncExternalStore } from "react";
import { usePreferences } from "../store/preferences";
import { useTexts } from "../texts";
import styles from "./Board.module.css";

const LOWEST_PX = 100;
/** The header, the composer and a few lines of the chat. */
const LEFT_FOR_CHAT_PX = 240;
const KEY_STEPS_PX: Record<string, number> = { ArrowUp: -24, ArrowDown: 24, Home: -Infinity, End: Infinity };

const highest = () => Math.max(LOWEST_PX, innerHeight - LEFT_FOR_CHAT_PX);
const clamped = (height: number) => Math.round(Math.max(LOWEST_PX, Math.min(height, highest())));

function onResize(notify: () => void) {
  addEventListener("resize", notify);
  return () => removeEventListener("resize", notify);
}

/** The height that was chosen for this task, as far as the window allows. Without one, the board fits its cards. */
export function useBoardHeight(taskId: string) {
  const chosen = usePreferences(({ boardHeights }) => boardHeights[taskId]);
  return useSyncExternalStore(onResize, () => chosen && clamped(chosen));
}

export function DragHandle({ taskId, board }: { taskId: string; board: RefObject<HTMLElement | null> }) {
  const texts = useTexts();
  const height = useBoardHeight(taskId);
  const edges = () => board.current?.getBoundingClientRect() ?? new DOMRect();
  const choose = (to?: number) =>
    usePreferences.setState(({ boardHeights }) => ({ boardHeights: { ...boardHeights, [taskId]: to } }));

  function onPointerMove({ currentTarget, pointerId, clientY }: PointerEvent) {
    if (currentTarget.hasPointerCapture(pointerId)) choose(clamped(clientY - edges().top));
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = KEY_STEPS_PX[event.key];
    if (!step) return;
    event.preventDefault();
    choose(clamped(edges().height + step));
  }

  return (
    <hr
      tabIndex={0}
      aria-label={texts.board.height}
      aria-valuemin={LOWEST_PX}
      aria-valuemax={highest()}
      aria-valuenow={height ?? clamped(edges().height)}
      title={texts.board.heightHint}
      className={styles.handle}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => choose(undefined)}
      onKeyDown={onKeyDown}
    />
  );
}
