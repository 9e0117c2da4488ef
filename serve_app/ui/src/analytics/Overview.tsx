import { X } from "lucide-react";
import useSWR from "swr";
import { create } from "zustand";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button } from "../components/Button";
import { Figure, Figures } from "../components/Figures";
import { Loaded } from "../components/Loaded";
import { Failure, Note } from "../components/Note";
import { Inline, Panel } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { tokensOf, useAmounts } from "./amounts";
import { Breakdown } from "./Breakdown";
import { Charts } from "./Charts";
import { daysOf, type Period, PeriodSelect, Select } from "./Select";
import { useAnalyticsTexts } from "./texts";

type Grouping = Schemas["Stats"]["by"];
type Filter = "agent" | "person_id" | "task_id";

interface Choices {
  period: Period;
  by: Grouping;
  only: Partial<Record<Filter, { key: string; name: string }>>;
}

const FILTERS: Record<Grouping, Filter | undefined> = {
  agent: "agent",
  person: "person_id",
  room: "task_id",
  task: "task_id",
  day: undefined,
};

/** They outlive a visit to another tab. */
const useChoices = create<Choices>(() => ({ period: "month", by: "agent", only: {} }));
const choose = useChoices.setState;

function useStats(by: Grouping) {
  const { period, only } = useChoices();
  const filters = { agent: only.agent?.key, person_id: only.person_id?.key, task_id: only.task_id?.key };
  return useSWR(
    { stats: { by, days: daysOf(period), ...filters } },
    ({ stats: query }) => answerOf(api.GET("/api/stats", { params: { query } })),
    { keepPreviousData: true, refreshInterval: 30_000 },
  );
}

export function Overview() {
  const texts = useAnalyticsTexts();
  const { period, only } = useChoices();
  const daily = useStats("day");
  return (
    <>
      <Inline>
        <PeriodSelect value={period} onChange={(period) => choose({ period })} />
        {Object.entries(only).map(
          ([filter, chosen]) =>
            chosen && (
              <Button
                key={filter}
                look="outlined"
                aria-label={texts.removeFilter(chosen.name)}
                onClick={() => choose({ only: { ...only, [filter]: undefined } })}
              >
                {chosen.name}
                <X />
              </Button>
            ),
        )}
        {daily.data && <Note>{texts.daysOf(daily.data.time_zone)}</Note>}
        {daily.data && <Failure error={daily.error} />}
      </Inline>
      <Loaded from={daily}>
        {(stats) =>
          stats.total.turns ? (
            <>
              <Totals total={stats.total} />
              <Charts stats={stats} days={daysOf(period)} />
              <Groups />
            </>
          ) : (
            <Placeholder title={texts.noTurns}>
              <Note>{texts.noTurnsHint}</Note>
            </Placeholder>
          )
        }
      </Loaded>
    </>
  );
}

function Totals({ total }: { total: Schemas["Figures"] }) {
  const { figures, ...texts } = useAnalyticsTexts();
  const { count, compact, cost, share, seconds } = useAmounts();
  const lacking = (turns: number) => turns > 0 && texts.lacking(count(turns));
  return (
    <Figures>
      <Figure
        title={figures.turns}
        value={count(total.turns)}
        remark={texts.failed(count(total.failures), share(total.failures / total.turns))}
      />
      <Figure title={figures.cost} value={cost(total.cost)} remark={lacking(total.turns_without_cost)} />
      <Figure
        title={figures.tokens}
        value={compact(tokensOf(total))}
        remark={lacking(total.turns_without_tokens)}
      />
      {(["queue_wait", "first_token", "duration"] as const).map((time) => (
        <Figure
          key={time}
          title={figures[time]}
          value={seconds(total[time]?.p50)}
          remark={`${texts.median} · p95 ${seconds(total[time]?.p95)}`}
        />
      ))}
    </Figures>
  );
}

function Groups() {
  const texts = useAnalyticsTexts();
  const { by, only } = useChoices();
  const grouped = useStats(by);
  return (
    <Panel
      title={texts.breakdown}
      actions={
        <Select
          aria-label={texts.groupBy}
          options={texts.groupings}
          value={by}
          onChange={(by) => choose({ by })}
        />
      }
    >
      <Loaded from={grouped}>
        {(stats) => {
          const filter = FILTERS[stats.by];
          return (
            <Breakdown
              stats={stats}
              onChoose={filter && ((row) => choose({ only: { ...only, [filter]: row } }))}
            />
          );
        }}
      </Loaded>
    </Panel>
  );
}
