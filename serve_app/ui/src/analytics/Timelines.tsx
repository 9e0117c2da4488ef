import useSWR from "swr";
import { Link, useLocation } from "wouter";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Loaded } from "../components/Loaded";
import { Moment } from "../components/Moment";
import { Note } from "../components/Note";
import { Inline } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { useGateway } from "../store/state";
import { secondsBetween, useAmounts } from "./amounts";
import { timelinePath, tracePath } from "./paths";
import { RoomSelect } from "./Select";
import styles from "./Timelines.module.css";
import { useAnalyticsTexts } from "./texts";

type Timeline = Schemas["Timeline"];

const isRunning = (timelines?: Timeline[]) =>
  timelines?.some(({ spans }) => spans.some(({ state }) => state === "running"));

/** With no room, those of the newest task. */
export function Timelines({ roomId }: { roomId?: string }) {
  const { timeline: texts } = useAnalyticsTexts();
  const [, navigate] = useLocation();
  const newestTask = useGateway(({ rooms }) => rooms?.findLast(({ kind }) => kind === "task")?.id);
  const task_id = roomId ?? newestTask ?? "default";
  const timelines = useSWR(
    { timeline: { task_id } },
    ({ timeline: path }) => answerOf(api.GET("/api/tasks/{task_id}/timeline", { params: { path } })),
    { refreshInterval: (latest) => (isRunning(latest) ? 2000 : 15_000) },
  );
  return (
    <>
      <Inline>
        <RoomSelect value={task_id} onChange={(id) => navigate(timelinePath(id))} />
        <p className={styles.legend}>
          <span data-critical="true">{texts.critical}</span>
          <span>{texts.other}</span>
          <span data-waiting>{texts.waiting}</span>
        </p>
      </Inline>
      <Loaded from={timelines}>
        {(found) =>
          found.length ? (
            <div className={styles.timelines}>
              {found.toReversed().map((each) => (
                <Gantt key={each.request_id} timeline={each} />
              ))}
              <Note>{texts.hint}</Note>
            </div>
          ) : (
            <Placeholder title={texts.none}>
              <Note>{texts.noneHint}</Note>
            </Placeholder>
          )
        }
      </Loaded>
    </>
  );
}

function Gantt({ timeline: { request_id, excerpt, seconds: whole, spans } }: { timeline: Timeline }) {
  const texts = useAnalyticsTexts();
  const { seconds } = useAmounts();
  const began = Math.min(...spans.map(({ created_at }) => Date.parse(created_at)));
  const placeOf = (moment: string) => (Date.parse(moment) - began) / (whole * 1000 || 1);
  const stretch = (start: string, end: string) => ({
    left: `${placeOf(start) * 100}%`,
    width: `${(placeOf(end) - placeOf(start)) * 100}%`,
  });
  return (
    <section aria-label={texts.request(request_id)} className={styles.gantt}>
      <header>
        <Link to={tracePath(request_id)}>{excerpt || texts.request(request_id)}</Link>
        <Moment at={began} />
        <strong>{seconds(whole)}</strong>
      </header>
      <ol>
        {spans.map((span) => (
          <li key={span.turn_id}>
            <p title={span.brief ?? undefined}>
              <bdi>{span.agent}</bdi> {texts.work(span.purpose, span.card)}
              {span.state !== "completed" && ` · ${texts.states[span.state]}`}
              {span.brief && ` · ${span.brief.replace(`@${span.agent}`, "").trim()}`}
            </p>
            <div role="img" aria-label={span.critical ? texts.timeline.critical : texts.timeline.other}>
              <span data-waiting style={stretch(span.created_at, span.started_at)} />
              <span
                data-critical={span.critical}
                data-state={span.state}
                style={stretch(span.started_at, span.ended_at)}
              />
            </div>
            <small>{seconds(secondsBetween(span.started_at, span.ended_at))}</small>
          </li>
        ))}
      </ol>
    </section>
  );
}
