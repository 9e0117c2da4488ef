import { ChevronDown, ChevronRight, Columns3, ListChecks, Pause, Play, Workflow } from "lucide-react";
import { answerOf, api } from "../api/client";
import type { Card } from "../api/types";
import { Button, IconButton } from "../components/Button";
import { Failure } from "../components/Note";
import { TaskStatusLabel } from "../components/TaskStatusLabel";
import { useAction } from "../components/useAction";
import { useSteeringTexts } from "../steering/texts";
import { usePreferences } from "../store/preferences";
import { pauseTask, resumeTask, useTask } from "../store/tasks";
import { useTexts } from "../texts";
import { AddCard } from "./AddCard";
import styles from "./BoardBar.module.css";

/** What stays in sight when the board is folded. */
export function BoardBar({ taskId, board }: { taskId: string; board: Card[] }) {
  const texts = useTexts();
  const isFolded = usePreferences(({ isBoardFolded }) => isBoardFolded);
  const steering = useSteeringTexts();
  const { status, confirm = false, plan_id, branch } = useTask(taskId) ?? {};
  const confirming = useAction(() => setConfirm(taskId, !confirm));
  const isPaused = status === "paused";
  const pausing = useAction(() => (isPaused ? resumeTask(taskId) : pauseTask(taskId)));
  return (
    <header className={styles.bar}>
      <Button
        className={styles.fold}
        aria-expanded={!isFolded}
        onClick={() => usePreferences.setState({ isBoardFolded: !isFolded })}
      >
        {isFolded ? <ChevronRight /> : <ChevronDown />}
        {texts.board.title}
      </Button>
      <TaskStatusLabel taskId={taskId} />
      <Progress board={board} />
      {branch && (
        <code className={styles.branch} title={steering.branch}>
          {branch}
        </code>
      )}
      {((isPaused && !plan_id) || status === "running") && (
        <Button look="outlined" className={styles.pause} aria-busy={pausing.busy} onClick={pausing.run}>
          {isPaused ? <Play /> : <Pause />}
          {isPaused ? texts.board.resume : texts.board.pause}
        </Button>
      )}
      {!isFolded && board.length > 0 && <LayoutButtons />}
      <IconButton
        icon={ListChecks}
        label={steering.confirm}
        aria-pressed={confirm}
        onClick={confirming.run}
      />
      <AddCard taskId={taskId} board={board} />
      <Failure error={pausing.error ?? confirming.error} />
    </header>
  );
}

function setConfirm(task_id: string, confirm: boolean) {
  return answerOf(api.PUT("/api/tasks/{task_id}/plan", { params: { path: { task_id } }, body: { confirm } }));
}

function LayoutButtons() {
  const texts = useTexts();
  const chosen = usePreferences(({ boardLayout }) => boardLayout);
  return (
    <span className={styles.layouts}>
      {(["columns", "graph"] as const).map((boardLayout) => (
        <IconButton
          key={boardLayout}
          icon={boardLayout === "graph" ? Workflow : Columns3}
          label={texts.board.layouts[boardLayout]}
          aria-pressed={boardLayout === chosen}
          onClick={() => usePreferences.setState({ boardLayout })}
        />
      ))}
    </span>
  );
}

function Progress({ board }: { board: Card[] }) {
  const texts = useTexts();
  const { completed = [], failed = [], cancelled = [] } = Object.groupBy(board, ({ state }) => state);
  const wanted = board.length - cancelled.length;
  return (
    <span className={styles.progress}>
      {board.length === 0 && texts.board.empty}
      {wanted > 0 && texts.board.progress(completed.length, wanted)}
      {failed.length > 0 && <strong>{texts.board.failures(failed.length)}</strong>}
    </span>
  );
}
