import type { Card } from "../api/types";
import { Avatar } from "../components/Avatar";
import { Tag } from "../components/Tag";
import { useTexts } from "../texts";
import styles from "./CardTile.module.css";
import type { CardLink } from "./links";

const tileId = (number: number) => `card-${number}`;

export const focusTile = (number: number) => document.getElementById(tileId(number))?.focus();

/** A master's brief begins with the mention, and the tile names the agent already. */
const gistOf = ({ agent, brief }: Card) =>
  brief.startsWith(`@${agent} `) ? brief.slice(agent.length + 2) : brief;

export function CardTile({ card, links, onOpen }: { card: Card; links: CardLink[]; onOpen: () => void }) {
  const texts = useTexts();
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
        {card.state === "ready" && <Tag>{texts.card.states.ready}</Tag>}
        <small>#{card.id}</small>
      </span>
      <span className={styles.brief}>{gistOf(card)}</span>
      {ties.length > 0 && <small>{ties.join(" · ")}</small>}
    </button>
  );
}
