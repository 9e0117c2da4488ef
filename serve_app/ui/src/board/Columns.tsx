import type { Card, CardState } from "../api/types";
import { useTexts } from "../texts";
import { CardStateLabel } from "./CardStateLabel";
import { CardTile } from "./CardTile";
import styles from "./Columns.module.css";
import { linksOf } from "./links";

const COLUMNS: CardState[] = ["pending", "running", "completed", "failed", "cancelled"];
/** While cards pass through, these stay even when empty, so that the board holds still. */
const USUAL_WAY: CardState[] = ["pending", "running", "completed"];

/** Most cards are ready for an instant only, which is not worth a column. */
const columnOf = ({ state }: Card): CardState => (state === "ready" ? "pending" : state);

export function Columns({ board, onOpen }: { board: Card[]; onOpen: (number: number) => void }) {
  const texts = useTexts();
  const cardsIn = Object.groupBy(board, columnOf);
  const shown = cardsIn.pending || cardsIn.running ? USUAL_WAY : [];
  return (
    <div className={styles.columns}>
      {COLUMNS.filter((state) => cardsIn[state] || shown.includes(state)).map((state) => (
        <div key={state} className={styles.column} data-state={state}>
          <h2>
            <CardStateLabel state={state} />
            {cardsIn[state]?.length}
          </h2>
          <ul aria-label={texts.card.states[state]}>
            {cardsIn[state]?.map((card) => (
              <li key={card.id}>
                <CardTile card={card} links={linksOf(card, board)} onOpen={() => onOpen(card.id)} />
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
}
