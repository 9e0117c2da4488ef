import { type FormEvent, useState } from "react";
import { logIn, Refusal, useLogin } from "../api/client";
import { Button } from "../components/Button";
import { Failure, Note } from "../components/Note";
import { Preferences } from "../components/Preferences";
import { useAction } from "../components/useAction";
import { useTexts } from "../texts";
import styles from "./LoginView.module.css";

export function LoginView() {
  const texts = useTexts();
  const hasEnded = useLogin(({ state }) => state === "ended");
  const [password, setPassword] = useState("");
  const attempt = useAction(logIn);

  function submit(event: FormEvent) {
    event.preventDefault();
    void attempt.run(password);
  }

  return (
    <main className={styles.view}>
      <title>{texts.login.title}</title>
      <form className={styles.form} onSubmit={submit}>
        <img src="/favicon.svg" alt="" width={40} height={40} />
        <h1>{texts.login.title}</h1>
        {hasEnded && <Note tone="waiting">{texts.login.ended}</Note>}
        <input hidden readOnly autoComplete="username" value="admin" />
        <label>
          {texts.login.password}
          <input
            type="password"
            autoComplete="current-password"
            // biome-ignore lint/a11y/noAutofocus: it is all that this view is for.
            autoFocus
            required
            value={password}
            onChange={({ target }) => setPassword(target.value)}
          />
        </label>
        <LoginFailure error={attempt.error} />
        <Button type="submit" look="primary" className={styles.submit} aria-busy={attempt.busy}>
          {texts.login.logIn}
        </Button>
        <Note>{texts.login.hint}</Note>
      </form>
      <footer>
        <Preferences />
      </footer>
    </main>
  );
}

function LoginFailure({ error }: { error?: Error }) {
  const { login } = useTexts();
  const response = error instanceof Refusal ? error.response : undefined;
  switch (response?.status) {
    case 401:
      return <Note tone="bad">{login.wrong}</Note>;
    case 429:
      return <Note tone="bad">{login.throttled(Number(response.headers.get("Retry-After")))}</Note>;
    default:
      return <Failure error={error} />;
  }
}
