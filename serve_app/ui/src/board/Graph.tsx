import { useMemo } from "react";
import type { Card } from "../api/types";
import { useTexts } from "../texts";
import { CardTile } from "./CardTile";
import styles from "./Graph.module.css";
import { layOut, type Shape, TILE } from "./layout";
import { linksOf } from "./links";

/** The work as it stands: a card that was replaced has left its place to its successor. */
export function Graph({ board, onOpen }: { board: Card[]; onOpen: (number: number) => void }) {
  const texts = useTexts();
  const replaced = new Set(board.map(({ replaces }) => replaces));
  const cards = board.filter(({ id }) => !replaced.has(id));
  const completed = new Set(cards.filter(({ state }) => state === "completed").map(({ id }) => id));
  // As text, so that a change of state lays nothing out again.
  const shape = JSON.stringify(cards.map(({ id, depends_on }) => [id, depends_on]));
  const { width, height, arrows, cornerOf } = useMemo(() => layOut(JSON.parse(shape) as Shape), [shape]);
  return (
    <div className={styles.scroller}>
      <div className={styles.graph} style={{ width, height }}>
        <svg aria-hidden="true">
          <marker id="arrow" refX="7" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse">
            <path d="M0,0 L7,4 L0,8 Z" />
          </marker>
          {arrows.map(({ from, to, path }) => (
            <path key={`${from} ${to}`} d={path} markerEnd="url(#arrow)" data-open={completed.has(from)} />
          ))}
        </svg>
        <ul aria-label={texts.board.layouts.graph}>
          {cards.map((card) => (
            <li key={card.id} style={{ ...cornerOf(card.id), ...TILE }}>
              <CardTile card={card} links={linksOf(card, board)} showsState onOpen={() => onOpen(card.id)} />
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
