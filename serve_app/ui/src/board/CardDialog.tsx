import { X } from "lucide-react";
import { Fragment, useEffect, useId, useRef } from "react";
import type { Card } from "../api/types";
import { Avatar } from "../components/Avatar";
import { IconButton } from "../components/Button";
import { useTexts } from "../texts";
import { CardActions } from "./CardActions";
import { CardDetails } from "./CardDetails";
import styles from "./CardDialog.module.css";
import { CardStateLabel } from "./CardStateLabel";
import { linksOf, successorsOf } from "./links";

interface Props {
  taskId: string;
  card: Card;
  board: Card[];
  onOpen: (number: number) => void;
  onClose: () => void;
}

export function CardDialog({ taskId, card, board, onOpen, onClose }: Props) {
  const texts = useTexts();
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const isReplaced = successorsOf(card, board).length > 0;
  useEffect(() => dialog.current?.showModal(), []);

  /** For when the button that has the focus is about to go. */
  const keepFocus = () => dialog.current?.focus();

  function open(number: number) {
    keepFocus();
    onOpen(number);
  }

  return (
    <dialog
      ref={dialog}
      tabIndex={-1}
      closedby="any"
      aria-labelledby={titleId}
      className={styles.dialog}
      onClose={onClose}
    >
      <header>
        <Avatar name={card.agent} isAgent />
        <h2 id={titleId}>
          <span>#{card.id}</span> <bdi>{card.agent}</bdi>
        </h2>
        <CardStateLabel state={card.state} />
        <IconButton icon={X} label={texts.card.close} onClick={() => dialog.current?.close()} />
      </header>
      <Fragment key={card.id}>
        <CardDetails taskId={taskId} card={card} links={linksOf(card, board)} onOpen={open} />
        {!isReplaced && <CardActions taskId={taskId} card={card} onSettled={keepFocus} />}
      </Fragment>
    </dialog>
  );
}
