import { Bubble } from "../chat/Bubble";
import { Scroller } from "../chat/Scroller";
import { Markdown } from "../components/Markdown";
import { Failure, Note } from "../components/Note";
import { Placeholder } from "../components/Placeholder";
import { useTexts } from "../texts";
import { abort, type SessionName } from "./calls";
import { ExchangeView } from "./ExchangeView";
import { isRunning, withoutQuestion } from "./exchange";
import { PromptBox } from "./PromptBox";
import { useConsoleTexts } from "./texts";
import { useSession } from "./useSession";

export function Session(session: SessionName) {
  const { loading } = useTexts();
  const texts = useConsoleTexts();
  const { history, exchanges, setExchanges, isLive, send } = useSession(session);
  const isEmpty = !history.error && !history.data?.length && exchanges.length === 0;
  return (
    <>
      <Scroller lastWritten={exchanges.length || undefined}>
        <Failure error={history.error} />
        {isEmpty && (
          <Placeholder>
            <Note>{history.data ? texts.empty : loading}</Note>
          </Placeholder>
        )}
        {history.data?.map(({ role, content }, index) => (
          <Bubble
            key={index}
            from={role === "user" ? { role, sender: "admin" } : { role: "agent", sender: session.name }}
          >
            <Markdown text={content} />
          </Bubble>
        ))}
        {exchanges.map((exchange, index) => (
          <ExchangeView
            key={index}
            agent={session.name}
            exchange={exchange}
            onAnswered={(id) => setExchanges((known) => withoutQuestion(known, id))}
          />
        ))}
      </Scroller>
      <PromptBox
        agent={session.name}
        isLive={isLive}
        onSend={send}
        onStop={isRunning(exchanges) ? () => abort(session) : undefined}
      />
    </>
  );
}
