import { useState } from "react";
import { logInAfter } from "../api/client";
import { Button } from "../components/Button";
import { Form } from "../components/Form";
import { Failure, Note } from "../components/Note";
import { useAction } from "../components/useAction";
import { FieldRow, FieldRows } from "../forms/FieldRow";
import styles from "../forms/SchemaForm.module.css";
import { changeConfig } from "./calls";
import { useSettingsTexts } from "./texts";

const NOTHING = { password: "", again: "" };

export function PasswordForm() {
  const { access } = useSettingsTexts();
  const [typed, setTyped] = useState(NOTHING);
  const [isChanged, setIsChanged] = useState(false);
  const { password, again } = typed;
  const changing = useAction(async () => {
    await logInAfter(changeConfig("admin", { password }), password);
    setTyped(NOTHING);
    setIsChanged(true);
  });

  const row = (name: keyof typeof typed, label: string, help?: string) => (
    <FieldRow id={name} label={label} help={help}>
      <input
        id={name}
        type="password"
        autoComplete="new-password"
        value={typed[name]}
        onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
      />
    </FieldRow>
  );

  return (
    <Form className={styles.form} onSubmit={changing.run}>
      <input hidden readOnly autoComplete="username" value="admin" />
      <FieldRows>
        {row("password", access.newPassword, access.newPasswordHint)}
        {row("again", access.again)}
      </FieldRows>
      <footer>
        <Button
          type="submit"
          look="primary"
          aria-busy={changing.busy}
          disabled={!password || password !== again}
        >
          {access.change}
        </Button>
        {again && password !== again && <Note tone="waiting">{access.differ}</Note>}
        {isChanged && !password && <Note tone="good">{access.changed}</Note>}
        <Failure error={changing.error} />
      </footer>
    </Form>
  );
}
