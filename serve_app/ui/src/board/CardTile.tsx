import type { Card } from "../api/types";
import { Avatar } from "../components/Avatar";
import { Tag } from "../components/Tag";
import { useSteeringTexts } from "../steering/texts";
import { useTexts } from "../texts";
import { CardStateLabel } from "./CardStateLabel";
import styles from "./CardTile.module.css";
import { gistOf } from "./gist";
import type { CardLink } from "./links";

const tileId = (number: number) => `card-${number}`;

export const focusTile = (number: number) => document.getElementById(tileId(number))?.focus();

interface Props {
  card: Card;
  links: CardLink[];
  /** Where no column says it. */
  showsState?: boolean;
  onOpen: () => void;
}

export function CardTile({ card, links, showsState, onOpen }: Props) {
  const texts = useTexts();
  const { outdated } = useSteeringTexts();
  const ties = links.map(({ kind, numbers }) => `${texts.card.links[kind]} #${numbers.join(" #")}`);
  return (
    <button
      id={tileId(card.id)}
      type="button"
      aria-haspopup="dialog"
      className={styles.tile}
      data-state={card.state}
      onClick={onOpen}
    >
      <span className={styles.heading}>
        <Avatar name={card.agent} isAgent small />
        <bdi>{card.agent}</bdi>
        {card.outdated ? (
          <Tag tone="waiting">{outdated}</Tag>
        ) : showsState ? (
          <CardStateLabel state={card.state} />
        ) : (
          card.state === "ready" && <Tag>{texts.card.states.ready}</Tag>
        )}
        <small>#{card.id}</small>
      </span>
      <span className={styles.brief}>{gistOf(card)}</span>
      {ties.length > 0 && !showsState && <small>{ties.join(" · ")}</small>}
    </button>
  );
}
