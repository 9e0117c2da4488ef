import { type FormEvent, type ReactNode, useId, useState } from "react";
import type { FormField } from "../api/types";
import { Button } from "../components/Button";
import { ConfirmDialog } from "../components/ConfirmButton";
import { Fold } from "../components/Fold";
import { Form } from "../components/Form";
import { Failure, Note } from "../components/Note";
import { useAction } from "../components/useAction";
import { Control } from "./Control";
import { FieldRow, FieldRows } from "./FieldRow";
import styles from "./SchemaForm.module.css";
import { useFormTexts, type Wording } from "./texts";
import { type Shown, settingOf, shownOf, type Values } from "./values";

interface Props {
  fields: FormField[];
  /** What is stored. A field that it lacks shows its default. */
  values: Values;
  /** By field. One that it lacks is worded as in its schema. */
  wording: Wording;
  /** For a form that makes something, rather than saving changes. */
  verb?: string;
  /** What saving may destroy. With one, it asks first. */
  warning?: string;
  /** Takes the settings that were changed. */
  onSubmit: (changes: Values) => Promise<unknown>;
  /** Stands beside the button. */
  children?: ReactNode;
}

export function SchemaForm({ fields, values, wording, verb, warning, onSubmit, children }: Props) {
  const texts = useFormTexts();
  const formId = useId();
  const [edits, setEdits] = useState<Record<string, Shown>>({});
  const [isSaved, setIsSaved] = useState(false);
  const [isAsking, setIsAsking] = useState(false);
  const stored = (field: FormField) => shownOf(field, values[field.name] ?? field.default);
  const shown = (field: FormField) => edits[field.name] ?? stored(field);
  const changed = fields.filter((field) => shown(field) !== stored(field));

  const saving = useAction(async () => {
    await onSubmit(Object.fromEntries(changed.map((field) => [field.name, settingOf(field, shown(field))])));
    if (verb) return;
    // What was typed during the call stays.
    setEdits((now) => Object.fromEntries(Object.entries(now).filter(([name, to]) => edits[name] !== to)));
    setIsSaved(true);
  });

  function submit() {
    if (warning) setIsAsking(true);
    else void saving.run();
  }

  function row(field: FormField) {
    const id = `${formId}-${field.name}`;
    const [label, help = field.description] = wording[field.name] ?? [field.title];
    const onChange = (to: Shown) => setEdits({ ...edits, [field.name]: to });
    return (
      <FieldRow key={id} id={id} label={label} help={help} required={field.required}>
        <Control
          id={id}
          aria-describedby={`${id}-help`}
          field={field}
          shown={shown(field)}
          onChange={onChange}
        />
      </FieldRow>
    );
  }

  const { basic, advanced } = Object.groupBy(fields, (field) => (field.advanced ? "advanced" : "basic"));
  return (
    <Form className={styles.form} onSubmit={submit} onInvalid={unfold}>
      {basic && <FieldRows>{basic.map(row)}</FieldRows>}
      {advanced && (
        <Fold title={texts.more} plain>
          <FieldRows>{advanced.map(row)}</FieldRows>
        </Fold>
      )}
      <footer data-sticks={!!verb || changed.length > 0}>
        <Button type="submit" look="primary" aria-busy={saving.busy} disabled={!verb && changed.length === 0}>
          {verb ?? texts.save}
        </Button>
        {children}
        <Failure error={saving.error} />
        <div aria-live="polite">
          {isSaved && changed.length === 0 && <Note tone="good">{texts.saved}</Note>}
        </div>
      </footer>
      {warning && isAsking && (
        <ConfirmDialog
          label={texts.save}
          warning={warning}
          onConfirm={saving.run}
          onClose={() => setIsAsking(false)}
        />
      )}
    </Form>
  );
}

/** The browser cannot point at a wrong field that is folded away. */
function unfold({ target }: FormEvent) {
  (target as HTMLElement).closest("details")?.setAttribute("open", "");
}
