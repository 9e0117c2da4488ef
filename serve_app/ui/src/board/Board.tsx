import { useState } from "react";
import { useBoard } from "../store/cards";
import { usePreferences } from "../store/preferences";
import { useTexts } from "../texts";
import styles from "./Board.module.css";
import { BoardBar } from "./BoardBar";
import { CardDialog } from "./CardDialog";
import { focusTile } from "./CardTile";
import { Columns } from "./Columns";

export function Board({ taskId }: { taskId: string }) {
  const texts = useTexts();
  const board = useBoard(taskId);
  const isFolded = usePreferences(({ isBoardFolded }) => isBoardFolded);
  const [openNumber, setOpenNumber] = useState<number>();
  const openCard = board.find(({ id }) => id === openNumber);

  function close() {
    // The browser would return to the tile that was pressed, which is gone if its card has moved.
    if (openNumber) focusTile(openNumber);
    setOpenNumber(undefined);
  }

  return (
    <section aria-label={texts.board.title} className={styles.board}>
      <BoardBar taskId={taskId} board={board} />
      {!isFolded && board.length > 0 && <Columns board={board} onOpen={setOpenNumber} />}
      {openCard && (
        <CardDialog taskId={taskId} card={openCard} board={board} onOpen={setOpenNumber} onClose={close} />
      )}
    </section>
  );
}
