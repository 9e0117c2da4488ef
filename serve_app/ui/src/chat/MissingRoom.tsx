import { Button, LinkButton } from "../components/Button";
import { Failure, Note } from "../components/Note";
import { Inline } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { useAction } from "../components/useAction";
import { restoreTask, useDeletedTasks } from "../store/tasks";
import { useTexts } from "../texts";

export function MissingRoom({ roomId }: { roomId: string }) {
  const { rooms } = useTexts();
  const deleted = useDeletedTasks().data?.find(({ id }) => id === roomId);
  const restoring = useAction(() => restoreTask(roomId));
  return (
    <Placeholder title={deleted ? rooms.deleted(deleted.name) : rooms.missing}>
      <Note>{deleted ? rooms.deletedHint : rooms.missingHint}</Note>
      <Inline>
        {deleted && (
          <Button look="outlined" aria-busy={restoring.busy} onClick={restoring.run}>
            {rooms.restore}
          </Button>
        )}
        <LinkButton to="/">{rooms.goHome}</LinkButton>
      </Inline>
      <Failure error={restoring.error} />
    </Placeholder>
  );
}
