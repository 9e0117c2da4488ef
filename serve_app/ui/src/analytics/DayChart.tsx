import type { PointerEvent } from "react";
import type { Schemas } from "../api/types";
import { useTexts } from "../texts";
import styles from "./Chart.module.css";
import { useAnalyticsTexts } from "./texts";

export interface Series {
  title: string;
  tone: "main" | "faint" | "bad";
  of: (day: Schemas["Figures"]) => number | null;
}

interface Props {
  title: string;
  days: { date: string; figures?: Schemas["Figures"] }[];
  /** Each is drawn over the one before, so the largest comes first. */
  series: Series[];
  format: (amount: number | null) => string;
  pointedAt?: string;
  pointAt: (date?: string) => void;
}

const BAR_WIDTH = 0.72;

/** A bar for each day. The table under the charts has the same numbers. */
export function DayChart({ title, days, series, format, pointedAt, pointAt }: Props) {
  const { locale } = useTexts();
  const texts = useAnalyticsTexts();
  const amounts = series.map(({ of }) => days.map(({ figures }) => (figures ? of(figures) : null)));
  const known = amounts.flat().filter((amount) => amount !== null);
  const top = Math.max(0, ...known);
  const place = days.findIndex(({ date }) => date === pointedAt);
  const dayName = (date = "") =>
    new Date(date).toLocaleDateString(locale, {
      timeZone: "UTC",
      year: days.length > 300 ? "numeric" : undefined,
      month: "short",
      day: "numeric",
    });

  function point({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    pointAt(days[Math.floor(((clientX - left) / width) * days.length)]?.date);
  }

  return (
    <figure className={styles.chart}>
      <figcaption>
        <strong>{title}</strong>
        {series.map(
          (each, number) =>
            (place >= 0 || each.title !== title) && (
              <span key={each.title} data-tone={each.tone}>
                {each.title !== title && `${each.title} `}
                {place >= 0 && (days[place]?.figures ? format(amounts[number]?.[place] ?? null) : "–")}
              </span>
            ),
        )}
      </figcaption>
      <small>{format(known.length ? top : null)}</small>
      <svg
        role="img"
        aria-label={texts.chartOf(title)}
        viewBox={`0 0 ${days.length} 100`}
        preserveAspectRatio="none"
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && pointAt()}
      >
        {place >= 0 && <rect x={place} width={1} height={100} />}
        {series.map(({ title, tone }, number) => (
          <path key={title} data-tone={tone} d={barsOf(amounts[number] ?? [], top)} />
        ))}
      </svg>
      <footer>
        <small>{dayName(days[0]?.date)}</small>
        {place >= 0 && <b>{dayName(pointedAt)}</b>}
        <small>{dayName(days.at(-1)?.date)}</small>
      </footer>
    </figure>
  );
}

function barsOf(amounts: (number | null)[], top: number) {
  const bar = (amount: number, place: number) =>
    `M${place + (1 - BAR_WIDTH) / 2} 100v${-Math.max(1, (amount / top) * 100)}h${BAR_WIDTH}V100z`;
  return amounts.map((amount, place) => (amount ? bar(amount, place) : "")).join("");
}
