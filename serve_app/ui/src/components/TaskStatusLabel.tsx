import { useTaskStatus } from "../store/tasks";
import { useTexts } from "../texts";
import { StateLabel } from "./StateLabel";

export function TaskStatusLabel({ taskId }: { taskId: string }) {
  const texts = useTexts();
  const status = useTaskStatus(taskId);
  // A running gateway is green, but a task is green when it is done.
  return (
    status && (
      <StateLabel state={status === "running" ? "working" : status}>
        {texts.rooms.statuses[status]}
      </StateLabel>
    )
  );
}
