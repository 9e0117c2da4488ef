import { Plus, Trash2 } from "lucide-react";
import { Redirect, useLocation } from "wouter";
import type { Agent } from "../api/types";
import { Button, IconButton, LinkButton } from "../components/Button";
import { ConfirmButton } from "../components/ConfirmButton";
import { Loading } from "../components/Loaded";
import { Failure, Note } from "../components/Note";
import { Placeholder } from "../components/Placeholder";
import { useAction } from "../components/useAction";
import { consolePath, newAgentPath } from "../paths";
import { ViewHeader } from "../shell/ViewHeader";
import { useGateway } from "../store/state";
import { useTexts } from "../texts";
import styles from "./ConsoleView.module.css";
import { createSession, deleteSession, useSessions } from "./calls";
import { Session } from "./Session";
import { SessionList } from "./SessionList";
import { useConsoleTexts } from "./texts";

export function ConsoleView({ name, sessionId }: { name?: string; sessionId?: string }) {
  const { views } = useTexts();
  const texts = useConsoleTexts();
  const agents = useGateway(({ status }) => status)?.agents.filter(
    ({ enabled, status }) => enabled && status.has_console,
  );
  if (name && agents?.some((agent) => agent.name === name)) {
    // The router decodes all but such characters as `:` and `/`.
    return (
      <AgentConsole name={name} agents={agents} sessionId={sessionId && decodeURIComponent(sessionId)} />
    );
  }
  if (agents?.[0]) return <Redirect to={consolePath(agents[0].name)} replace />;
  return (
    <>
      <ViewHeader title={views.console} />
      {agents ? (
        <Placeholder title={texts.none}>
          <Note>{texts.noneHint}</Note>
          <LinkButton to={newAgentPath()}>{texts.addAgent}</LinkButton>
        </Placeholder>
      ) : (
        <Loading />
      )}
    </>
  );
}

function AgentConsole({ name, agents, sessionId }: { name: string; agents: Agent[]; sessionId?: string }) {
  const { views, locale } = useTexts();
  const texts = useConsoleTexts();
  const [, navigate] = useLocation();
  const sessions = useSessions(name);
  const title = sessions.data?.find(({ id }) => id === sessionId)?.title || texts.untitled;

  const creation = useAction(async () => {
    const now = new Date().toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
    const created = await createSession(name, texts.newTitle(now));
    // Some backends list a session only once it has a message.
    await sessions.mutate((known = []) => [...known, created], { revalidate: false });
    navigate(consolePath(name, created.id));
  });

  async function remove(session_id: string) {
    await deleteSession({ name, session_id });
    navigate(consolePath(name), { replace: true });
    await sessions.mutate();
  }

  return (
    <>
      {sessionId ? (
        <ViewHeader
          title={title}
          parent={{ path: consolePath(name), title: name }}
          actions={
            <ConfirmButton
              icon={Trash2}
              label={texts.delete}
              warning={texts.deleteWarning(title)}
              onConfirm={() => remove(sessionId)}
            />
          }
        />
      ) : (
        <ViewHeader title={views.console} />
      )}
      <div className={styles.console} data-has-session={!!sessionId}>
        <nav aria-label={texts.sessions}>
          <header>
            <select
              aria-label={texts.agent}
              value={name}
              onChange={({ target }) => navigate(consolePath(target.value))}
            >
              {agents.map((agent) => (
                <option key={agent.name}>{agent.name}</option>
              ))}
            </select>
            <IconButton
              icon={Plus}
              look="outlined"
              label={texts.newSession}
              aria-busy={creation.busy}
              onClick={creation.run}
            />
          </header>
          <Failure error={creation.error} />
          <SessionList name={name} sessions={sessions} />
        </nav>
        <div className={styles.session}>
          {sessionId ? (
            <Session key={sessionId} name={name} session_id={sessionId} />
          ) : (
            <Placeholder title={texts.choose(name)}>
              <Note>{texts.chooseHint}</Note>
              <Button look="primary" aria-busy={creation.busy} onClick={creation.run}>
                {texts.start}
              </Button>
            </Placeholder>
          )}
        </div>
      </div>
    </>
  );
}
