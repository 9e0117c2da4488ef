import { useState } from "react";
import type { Card } from "../api/types";
import { Button } from "../components/Button";
import { DialogActions, DialogBody } from "../components/Dialog";
import { Form } from "../components/Form";
import { Failure, Note } from "../components/Note";
import { useAction } from "../components/useAction";
import type { CardFields } from "../store/cards";
import { useAgents } from "../store/status";
import { useTexts } from "../texts";
import styles from "./CardForm.module.css";
import { gistOf } from "./gist";

interface Props {
  /** The one that is edited, with its whole brief. */
  card?: Card;
  board: Card[];
  onSubmit: (fields: CardFields) => Promise<unknown>;
  onBack: () => void;
}

export function CardForm({ card, board, onSubmit, onBack }: Props) {
  const texts = useTexts();
  const agents = useAgents().filter(({ name, enabled }) => enabled || name === card?.agent);
  const [fields, setFields] = useState<CardFields>({
    agent: card?.agent ?? (agents.find(({ is_master }) => !is_master) ?? agents[0])?.name ?? "",
    brief: card?.brief ?? "",
    depends_on: card?.depends_on ?? [],
  });
  const change = (to: Partial<CardFields>) => setFields({ ...fields, ...to });
  const saving = useAction(() => onSubmit(fields));
  const others = board.filter(
    ({ id, state }) => id !== card?.id && (state !== "cancelled" || card?.depends_on.includes(id)),
  );

  function setWaiting(number: number, waits: boolean) {
    const rest = fields.depends_on.filter((other) => other !== number);
    change({ depends_on: waits ? [...rest, number].sort((a, b) => a - b) : rest });
  }

  return (
    <Form className={styles.form} onSubmit={saving.run}>
      <DialogBody>
        <label>
          {texts.card.brief}
          <textarea
            data-first
            // biome-ignore lint/a11y/noAutofocus: the user has just asked for this form.
            autoFocus
            required
            rows={4}
            value={fields.brief}
            onChange={({ target }) => change({ brief: target.value })}
          />
        </label>
        <label>
          {texts.card.agent}
          <select required value={fields.agent} onChange={({ target }) => change({ agent: target.value })}>
            {agents.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        {others.length > 0 && (
          <fieldset>
            <legend>{texts.card.waitsFor}</legend>
            {others.map((other) => (
              <label key={other.id}>
                <input
                  type="checkbox"
                  checked={fields.depends_on.includes(other.id)}
                  onChange={({ target }) => setWaiting(other.id, target.checked)}
                />
                <span>{`#${other.id} ${other.agent} · ${gistOf(other)}`}</span>
              </label>
            ))}
          </fieldset>
        )}
        {card && !["pending", "ready"].includes(card.state) && (
          <Note tone="waiting">{texts.card.editWarning}</Note>
        )}
        <Failure error={saving.error} />
      </DialogBody>
      <DialogActions>
        <Button look="outlined" onClick={onBack}>
          {texts.cancel}
        </Button>
        <Button type="submit" look="primary" aria-busy={saving.busy}>
          {card ? texts.save : texts.card.add}
        </Button>
      </DialogActions>
    </Form>
  );
}
