import type { Card } from "../api/types";

export interface CardLink {
  kind: "after" | "replaces" | "replacedBy";
  numbers: number[];
}

/** Work that was split has several. */
export const successorsOf = (card: Card, board: Card[]) =>
  board.filter(({ replaces }) => replaces === card.id).map(({ id }) => id);

/** How a card is tied to others. */
export function linksOf(card: Card, board: Card[]) {
  const links: CardLink[] = [
    { kind: "after", numbers: card.depends_on },
    { kind: "replaces", numbers: card.replaces ? [card.replaces] : [] },
    { kind: "replacedBy", numbers: successorsOf(card, board) },
  ];
  return links.filter(({ numbers }) => numbers.length > 0);
}
