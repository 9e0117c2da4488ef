import { useState } from "react";
import { useLocation } from "wouter";
import { Button } from "../components/Button";
import { Form } from "../components/Form";
import { isComposing } from "../components/keys";
import { Failure } from "../components/Note";
import { useAction } from "../components/useAction";
import { roomPath } from "../paths";
import { createTask } from "../store/tasks";
import { useTexts } from "../texts";
import { closeDrawer } from "./drawer";
import styles from "./NewTaskForm.module.css";
import { Remark } from "./Section";

export function NewTaskForm({ onClose }: { onClose: () => void }) {
  const texts = useTexts();
  const [, navigate] = useLocation();
  const [name, setName] = useState("");
  const creation = useAction(async () => {
    const task = await createTask(name);
    onClose();
    closeDrawer();
    navigate(roomPath(task.id));
  });
  return (
    <Remark>
      <Form className={styles.form} onSubmit={creation.run}>
        <input
          // biome-ignore lint/a11y/noAutofocus: the user has just asked for this field.
          autoFocus
          aria-label={texts.rooms.taskName}
          placeholder={texts.rooms.taskName}
          value={name}
          onChange={({ target }) => setName(target.value)}
          onKeyDown={(event) => event.key === "Escape" && !isComposing(event) && onClose()}
        />
        <Button type="submit" look="primary" disabled={creation.busy || !name.trim()}>
          {texts.rooms.create}
        </Button>
      </Form>
      <Failure error={creation.error} />
    </Remark>
  );
}
