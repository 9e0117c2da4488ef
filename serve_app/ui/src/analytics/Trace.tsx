import useSWR from "swr";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import { LinkButton } from "../components/Button";
import { Loaded } from "../components/Loaded";
import { Moment } from "../components/Moment";
import { Note } from "../components/Note";
import { Panel } from "../components/Page";
import { roomPath } from "../paths";
import { secondsBetween, tokensOf, useAmounts } from "./amounts";
import { timelinePath } from "./paths";
import styles from "./Trace.module.css";
import { useAnalyticsTexts } from "./texts";

type Turn = Schemas["TracedTurn"];
type Message = Schemas["TracedMessage"];

const TONES = { completed: "good", delivered: "good", failed: "bad", cancelled: "off" } as Record<
  string,
  string
>;

const isUnderWay = (trace?: Schemas["Trace"]) =>
  trace?.turns.some(({ ended_at }) => !ended_at) ||
  trace?.messages.some(({ deliveries }) => deliveries.some(({ state }) => state === "waiting"));

/** The whole request that a message belongs to. */
export function Trace({ messageId }: { messageId: number }) {
  const texts = useAnalyticsTexts();
  const trace = useSWR(
    { trace: { message_id: messageId } },
    ({ trace: path }) => answerOf(api.GET("/api/messages/{message_id}/trace", { params: { path } })),
    { refreshInterval: (latest) => (isUnderWay(latest) ? 2000 : 0) },
  );
  return (
    <Loaded from={trace}>
      {({ request_id, schedule_id, messages, turns }) => {
        const roomId = messages[0]?.task_id ?? "";
        const shown = new Set(messages.map(({ id }) => id));
        // A card may have been opened by an earlier request.
        const causeOf = ({ cause_id }: Turn) => (shown.has(cause_id) ? cause_id : messages[0]?.id);
        const actions = (
          <>
            <LinkButton to={timelinePath(roomId)}>{texts.tabs.timeline}</LinkButton>
            <LinkButton to={roomPath(roomId)}>{texts.trace.openRoom}</LinkButton>
          </>
        );
        return (
          <Panel title={texts.request(request_id)} actions={actions}>
            {schedule_id && <Note>{texts.trace.bySchedule(schedule_id)}</Note>}
            <ol className={styles.trace}>
              {messages.map((message) => (
                <li key={message.id} aria-current={message.id === messageId}>
                  <Said message={message} turns={turns.filter((turn) => causeOf(turn) === message.id)} />
                </li>
              ))}
            </ol>
          </Panel>
        );
      }}
    </Loaded>
  );
}

function Said({ message, turns }: { message: Message; turns: Turn[] }) {
  const { trace } = useAnalyticsTexts();
  const reason = message.ignored ?? message.routed;
  return (
    <>
      <header>
        <bdi>{message.sender}</bdi>#{message.id}
        <Moment at={message.created_at} />
      </header>
      <p>{message.excerpt}</p>
      <ul>
        {reason && <li data-tone={message.ignored ? "waiting" : "off"}>{trace.reasons[reason] ?? reason}</li>}
        {message.deliveries.map(({ channel, state, since, cause }, place) => (
          <li key={place} data-tone={TONES[state] ?? "waiting"}>
            {trace.deliveries[state](channel)} · {cause ?? <Moment at={since} />}
          </li>
        ))}
        {turns.map((turn) => (
          <TurnFacts key={turn.id} turn={turn} />
        ))}
      </ul>
    </>
  );
}

function TurnFacts({ turn }: { turn: Turn }) {
  const { figures, states, work, trace } = useAnalyticsTexts();
  const { count, cost, seconds } = useAmounts();
  const measured = [
    `${figures.queue_wait} ${seconds(secondsBetween(turn.created_at, turn.started_at))}`,
    `${figures.first_token} ${seconds(secondsBetween(turn.started_at, turn.first_token_at))}`,
    `${figures.duration} ${seconds(secondsBetween(turn.started_at, turn.ended_at))}`,
    `${figures.tokens} ${count(tokensOf(turn))}`,
    `${figures.cost} ${cost(turn.cost)}`,
  ];
  const facts = [
    work(turn.purpose, turn.card),
    states[turn.state],
    turn.attempts > 1 && trace.attempts(turn.attempts),
    ...(turn.started_at && turn.ended_at ? measured : []),
    turn.error,
  ];
  return (
    <li data-tone={TONES[turn.state] ?? "waiting"}>
      <bdi>{turn.agent}</bdi> {facts.filter(Boolean).join(" · ")}
    </li>
  );
}
