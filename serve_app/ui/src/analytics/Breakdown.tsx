import type { Schemas } from "../api/types";
import { Note } from "../components/Note";
import { type Column, Table } from "../components/Table";
import { tokensOf, useAmounts } from "./amounts";
import styles from "./Breakdown.module.css";
import { useRoomNames } from "./Select";
import { useAnalyticsTexts } from "./texts";

type Row = Schemas["Figures"];

interface Props {
  stats: Schemas["Stats"];
  /** Narrows the whole view to that row. */
  onChoose?: (row: { key: string; name: string }) => void;
}

export function Breakdown({ stats: { by, rows, total }, onChoose }: Props) {
  const { figures, ...texts } = useAnalyticsTexts();
  const { count, compact, cost, seconds } = useAmounts();
  const roomNames = useRoomNames();
  const plus = (sum: number | null, lacking: number) => (sum !== null && lacking ? "+" : "");

  function nameOf({ key, name: stored }: Row) {
    const name = (by === "room" && roomNames[key]) || stored;
    if (!onChoose) return name;
    return (
      <button
        type="button"
        className={styles.name}
        title={texts.only(name)}
        onClick={() => onChoose({ key, name })}
      >
        {name}
      </button>
    );
  }

  const numbers: Column<Row>[] = [
    { title: figures.turns, cell: ({ turns }) => count(turns) },
    { title: figures.failures, cell: ({ failures }) => count(failures), isMinor: true },
    ...(["queue_wait", "first_token", "duration"] as const).map((time) => ({
      title: figures[time],
      cell: (row: Row) => (
        <>
          {seconds(row[time]?.p50)}
          {row[time] && <span className={styles.high}>{seconds(row[time].p95)}</span>}
        </>
      ),
      isMinor: true,
    })),
    {
      title: figures.tokens,
      cell: (row) => compact(tokensOf(row)) + plus(tokensOf(row), row.turns_without_tokens),
    },
    { title: figures.cost, cell: (row) => cost(row.cost) + plus(row.cost, row.turns_without_cost) },
  ];
  if (!rows.length) return <Note>{texts.noTurns}</Note>;
  return (
    <>
      <Table
        label={texts.breakdown}
        rows={by === "day" ? rows.toReversed() : rows}
        keyOf={({ key }) => key}
        columns={[
          { title: texts.groupings[by], cell: nameOf },
          ...numbers.map((column) => ({ ...column, isNumber: true })),
        ]}
      />
      <Note>{texts.timesHint + (total.turns_without_cost ? texts.plusHint : "")}</Note>
    </>
  );
}
