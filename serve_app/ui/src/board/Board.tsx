import { lazy, Suspense, useRef } from "react";
import { useLocation, useRoute } from "wouter";
import { Loading } from "../components/Loaded";
import { cardPath, roomPath } from "../paths";
import { useBoard } from "../store/cards";
import { usePreferences } from "../store/preferences";
import { useTask } from "../store/tasks";
import { useTexts } from "../texts";
import styles from "./Board.module.css";
import { BoardBar } from "./BoardBar";
import { CardDialog } from "./CardDialog";
import { focusTile } from "./CardTile";
import { Columns } from "./Columns";
import { DragHandle, useBoardHeight } from "./DragHandle";
import { HeldPlan } from "./HeldPlan";

const Graph = lazy(async () => ({ default: (await import("./Graph")).Graph }));

export function Board({ taskId }: { taskId: string }) {
  const planId = useTask(taskId)?.plan_id;
  return (
    <>
      <Cards taskId={taskId} />
      {planId && <HeldPlan key={planId} taskId={taskId} planId={planId} />}
    </>
  );
}

function Cards({ taskId }: { taskId: string }) {
  const texts = useTexts();
  const board = useBoard(taskId);
  const { isBoardFolded, boardLayout } = usePreferences();
  const height = useBoardHeight(taskId);
  const section = useRef<HTMLElement>(null);
  const [, navigate] = useLocation();
  const [, route] = useRoute("/rooms/:taskId/cards/:number");
  const openCard = board.find(({ id }) => id === Number(route?.number));
  const isShown = !isBoardFolded && board.length > 0;
  const Layout = boardLayout === "graph" ? Graph : Columns;
  const open = (number: number) => navigate(cardPath(taskId, number), { replace: !!openCard });

  function close() {
    // The browser would return to the tile that was pressed, which is gone if its card has moved.
    if (openCard) focusTile(openCard.id);
    navigate(roomPath(taskId), { replace: true });
  }

  return (
    <section
      ref={section}
      aria-label={texts.board.title}
      className={styles.board}
      style={isShown && height ? { height, maxHeight: "none" } : undefined}
    >
      <BoardBar taskId={taskId} board={board} />
      {isShown && (
        <>
          <Suspense fallback={<Loading />}>
            <Layout board={board} onOpen={open} />
          </Suspense>
          <DragHandle taskId={taskId} board={section} />
        </>
      )}
      {openCard && <CardDialog taskId={taskId} card={openCard} board={board} onOpen={open} onClose={close} />}
    </section>
  );
}
