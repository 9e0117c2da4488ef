import { ScrollText } from "lucide-react";
import { useId, useState } from "react";
import useSWR from "swr";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button, IconButton } from "../components/Button";
import { Dialog, DialogActions, DialogBody } from "../components/Dialog";
import { Form } from "../components/Form";
import { Loaded } from "../components/Loaded";
import { Failure, Note } from "../components/Note";
import { useAction } from "../components/useAction";
import { useTexts } from "../texts";
import { useSteeringTexts } from "./texts";

interface Props {
  roomId: string;
  onClose: () => void;
}

const paramsOf = (task_id: string) => ({ path: { task_id } });

export function RulesButton({ roomId }: { roomId: string }) {
  const texts = useSteeringTexts();
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <IconButton icon={ScrollText} label={texts.rules} onClick={() => setIsOpen(true)} />
      {isOpen && <RulesDialog roomId={roomId} onClose={() => setIsOpen(false)} />}
    </>
  );
}

function RulesDialog({ roomId, onClose }: Props) {
  const texts = useSteeringTexts();
  // The form must not start from what an earlier opening has fetched.
  const opening = useId();
  const rules = useSWR(["rules", roomId, opening], () =>
    answerOf(api.GET("/api/tasks/{task_id}/rules", { params: paramsOf(roomId) })),
  );
  return (
    <Dialog title={texts.rules} onClose={onClose}>
      <Loaded from={rules}>{(rules) => <RulesForm roomId={roomId} rules={rules} onClose={onClose} />}</Loaded>
    </Dialog>
  );
}

function RulesForm({ roomId, rules, onClose }: Props & { rules: Schemas["RulesOut"] }) {
  const texts = useSteeringTexts();
  const { save } = useTexts();
  const [text, setText] = useState(rules.text);
  const saving = useAction(async () => {
    if (text !== rules.text) {
      await answerOf(api.PUT("/api/tasks/{task_id}/rules", { params: paramsOf(roomId), body: { text } }));
    }
    onClose();
  });
  return (
    <Form onSubmit={saving.run}>
      <DialogBody>
        <textarea
          // biome-ignore lint/a11y/noAutofocus: the user has just asked for this form.
          autoFocus
          rows={8}
          aria-label={texts.rules}
          value={text}
          onChange={({ target }) => setText(target.value.toWellFormed())}
        />
        <Note>{[texts.rulesHint, rules.set_by && texts.setBy(rules.set_by)].join(" ")}</Note>
        <Failure error={saving.error} />
      </DialogBody>
      <DialogActions>
        <Button type="submit" look="primary" aria-busy={saving.busy}>
          {save}
        </Button>
      </DialogActions>
    </Form>
  );
}
