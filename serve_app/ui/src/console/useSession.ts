import { nanoid } from "nanoid";
import { useEffect, useState } from "react";
import useSWRImmutable from "swr/immutable";
import type { SessionEvent } from "../api/types";
import { fetchHistory, prompt, type SessionName } from "./calls";
import { type Exchange, newExchange, withEvent } from "./exchange";

const KINDS: SessionEvent["type"][] = ["text", "reasoning", "tool", "question", "ended"];
const RETRY_MS = 2_000;

/** A session's history from when its stream was opened, and the exchanges that have been watched since. */
export function useSession(session: SessionName) {
  const { name, session_id } = session;
  const [stream, setStream] = useState({ id: nanoid(), isOpen: false });
  const [exchanges, setExchanges] = useState<Exchange[]>([]);
  const history = useSWRImmutable(["history", stream.id], () => fetchHistory(session), {
    keepPreviousData: true,
    shouldRetryOnError: false,
  });

  useEffect(() => {
    const source = new EventSource(`/api/agents/${encodeURIComponent(name)}/events`);
    let retry: number | undefined;
    source.onopen = () => setStream((now) => ({ ...now, isOpen: true }));
    // The browser would connect again by itself, but not after a refusal, and events may have been missed.
    source.onerror = () => {
      source.close();
      setStream((now) => ({ ...now, isOpen: false }));
      retry = setTimeout(() => {
        setExchanges([]);
        setStream({ id: nanoid(), isOpen: false });
      }, RETRY_MS);
    };
    for (const kind of KINDS) {
      source.addEventListener(kind, ({ data }) => {
        const event: SessionEvent = JSON.parse(data);
        if (event.session_id === session_id) setExchanges((known) => withEvent(known, event));
      });
    }
    return () => {
      clearTimeout(retry);
      source.close();
    };
  }, [name, session_id, stream.id]);

  /** The exchange is there first, because its events may overtake the call's answer. */
  async function send(text: string) {
    const exchange = newExchange(text);
    setExchanges((known) => [...known, exchange]);
    try {
      await prompt(session, text);
    } catch (error) {
      setExchanges((known) => known.filter((each) => each !== exchange));
      throw error;
    }
  }

  return { history, exchanges, setExchanges, isLive: stream.isOpen, send };
}
