import { type ReactNode, useState } from "react";
import { navigate } from "wouter/use-hash-location";
import { logIn, Refusal, useLogin } from "../api/client";
import { Button } from "../components/Button";
import { Form } from "../components/Form";
import { Failure, Note } from "../components/Note";
import { Preferences } from "../components/Preferences";
import { useAction } from "../components/useAction";
import { forgetEverything } from "../store/state";
import { useTexts } from "../texts";
import styles from "./LoginView.module.css";

export function LoginView() {
  const texts = useTexts();
  const hasEnded = useLogin(({ state }) => state === "ended");
  const [password, setPassword] = useState("");
  const attempt = useAction(() => logInAnew({ password }));
  return (
    <LoginForm attempt={attempt} hints={[texts.login.hint, texts.login.memberHint]}>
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
    </LoginForm>
  );
}

/** It takes a press, so that a link's preview or a scanner does not use the link up. */
export function JoinView({ code }: { code: string }) {
  const { login } = useTexts();
  const attempt = useAction(() => logInAnew({ code }).then(() => navigate("/", { replace: true })));
  return <LoginForm attempt={attempt} hints={[login.joinHint]} />;
}

/** One person's drafts and rooms must not pass to the next. */
async function logInAnew(given: Parameters<typeof logIn>[0]) {
  const { id } = useLogin.getState().me;
  await logIn(given);
  if (useLogin.getState().me.id !== id) forgetEverything();
}

interface Props {
  attempt: ReturnType<typeof useAction<[]>>;
  hints: string[];
  children?: ReactNode;
}

function LoginForm({ attempt, hints, children }: Props) {
  const texts = useTexts();

  return (
    <main className={styles.view}>
      <title>{texts.login.title}</title>
      <Form className={styles.form} onSubmit={attempt.run}>
        <img src="/favicon.svg" alt="" width={40} height={40} />
        <h1>{texts.login.title}</h1>
        {children}
        <LoginFailure error={attempt.error} />
        <Button type="submit" look="primary" className={styles.submit} aria-busy={attempt.busy}>
          {texts.login.logIn}
        </Button>
        {hints.map((hint) => (
          <Note key={hint}>{hint}</Note>
        ))}
      </Form>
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
    case 404:
      return <Note tone="bad">{login.usedLink}</Note>;
    case 429:
      return <Note tone="bad">{login.throttled(Number(response.headers.get("Retry-After")))}</Note>;
    default:
      return <Failure error={error} />;
  }
}
