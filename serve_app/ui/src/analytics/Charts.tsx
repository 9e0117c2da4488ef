import { useState } from "react";
import type { Schemas } from "../api/types";
import { tokensOf, useAmounts } from "./amounts";
import styles from "./Chart.module.css";
import { DayChart, type Series } from "./DayChart";
import { useAnalyticsTexts } from "./texts";

const DAY_MS = 86_400_000;
const FEWEST_DAYS = 7;

/** `days` is how far back they go. Without it, to the first turn. */
export function Charts({ stats, days }: { stats: Schemas["Stats"]; days?: number }) {
  const { figures, median } = useAnalyticsTexts();
  const { compact, cost, seconds } = useAmounts();
  const [pointedAt, pointAt] = useState<string>();
  const byDate = new Map(stats.rows.map((row) => [row.key, row]));
  const shared = {
    days: datesOf(stats, days).map((date) => ({ date, figures: byDate.get(date) })),
    pointedAt,
    pointAt,
  };
  const spread = (time: "queue_wait" | "first_token" | "duration"): Series[] => [
    { title: "p95", tone: "faint", of: (day) => day[time]?.p95 ?? null },
    { title: median, tone: "main", of: (day) => day[time]?.p50 ?? null },
  ];
  const turns: Series[] = [
    { title: figures.turns, tone: "main", of: (day) => day.turns },
    { title: figures.failures, tone: "bad", of: (day) => day.failures },
  ];
  const tokens: Series[] = [
    { title: figures.tokens, tone: "faint", of: tokensOf },
    { title: figures.output, tone: "main", of: (day) => day.output_tokens },
  ];
  const costs: Series[] = [{ title: figures.cost, tone: "main", of: (day) => day.cost }];
  if (days === 1) return null;
  return (
    <div className={styles.charts}>
      <DayChart title={figures.turns} series={turns} format={compact} {...shared} />
      <DayChart title={figures.cost} series={costs} format={cost} {...shared} />
      <DayChart title={figures.tokens} series={tokens} format={compact} {...shared} />
      {(["queue_wait", "first_token", "duration"] as const).map((time) => (
        <DayChart key={time} title={figures[time]} series={spread(time)} format={seconds} {...shared} />
      ))}
    </div>
  );
}

/** Every date up to today in the gateway's zone, so that a day with no turns shows as a gap. */
function datesOf({ rows, time_zone }: Schemas["Stats"], days?: number) {
  const today = new Date().toLocaleDateString("sv", { timeZone: time_zone }); // Sweden writes ISO dates.
  const [first, last] = [Date.parse(rows[0]?.key ?? today), Date.parse(today)];
  const length = days ?? Math.max(FEWEST_DAYS, (last - first) / DAY_MS + 1);
  return Array.from({ length }, (_, place) =>
    new Date(last - (length - 1 - place) * DAY_MS).toISOString().slice(0, 10),
  );
}
