import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Room } from "../api/types";
import { Button, IconButton } from "../components/Button";
import { ConfirmButton } from "../components/ConfirmButton";
import { Dialog, DialogActions, DialogBody } from "../components/Dialog";
import { Form } from "../components/Form";
import { Failure } from "../components/Note";
import { useAction } from "../components/useAction";
import { deleteTask, renameTask } from "../store/tasks";
import { useTexts } from "../texts";

export function TaskActions({ task }: { task: Room }) {
  const { rooms } = useTexts();
  const [isRenaming, setIsRenaming] = useState(false);
  return (
    <>
      <IconButton icon={Pencil} label={rooms.rename} onClick={() => setIsRenaming(true)} />
      <ConfirmButton
        icon={Trash2}
        label={rooms.delete}
        warning={rooms.deleteWarning(task.name)}
        onConfirm={() => deleteTask(task.id)}
      />
      {isRenaming && <RenameDialog task={task} onClose={() => setIsRenaming(false)} />}
    </>
  );
}

function RenameDialog({ task, onClose }: { task: Room; onClose: () => void }) {
  const { rooms, save } = useTexts();
  const [name, setName] = useState(task.name);
  const renaming = useAction(() => renameTask(task.id, name).then(onClose));

  return (
    <Dialog title={rooms.rename} small onClose={onClose}>
      <Form onSubmit={renaming.run}>
        <DialogBody>
          <input
            data-first
            required
            aria-label={rooms.taskName}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
          <Failure error={renaming.error} />
        </DialogBody>
        <DialogActions>
          <Button type="submit" look="primary" aria-busy={renaming.busy}>
            {save}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
