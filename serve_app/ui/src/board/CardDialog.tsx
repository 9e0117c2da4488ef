import { useRef, useState } from "react";
import type { Card } from "../api/types";
import { Avatar } from "../components/Avatar";
import { Dialog } from "../components/Dialog";
import { type CardFields, editCard } from "../store/cards";
import { CardActions } from "./CardActions";
import { CardDetails } from "./CardDetails";
import { CardForm } from "./CardForm";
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
  const dialog = useRef<HTMLDialogElement>(null);
  const [edited, setEdited] = useState<Card>();
  const isReplaced = successorsOf(card, board).length > 0;

  /** For when the button that has the focus is about to go. */
  const keepFocus = () => dialog.current?.focus();

  function open(number: number) {
    keepFocus();
    setEdited(undefined);
    onOpen(number);
  }

  async function save(before: Card, fields: CardFields) {
    await editCard(taskId, before, fields);
    open(card.id);
  }

  return (
    <Dialog
      ref={dialog}
      icon={<Avatar name={card.agent} isAgent />}
      title={`#${card.id} ${card.agent}`}
      remark={<CardStateLabel state={card.state} />}
      onClose={onClose}
    >
      {edited ? (
        <CardForm
          card={edited}
          board={board}
          onSubmit={(fields) => save(edited, fields)}
          onBack={() => open(card.id)}
        />
      ) : (
        <>
          <CardDetails
            key={`details ${card.id}`}
            taskId={taskId}
            card={card}
            links={linksOf(card, board)}
            onOpen={open}
          />
          {!isReplaced && (
            <CardActions key={card.id} taskId={taskId} card={card} onEdit={setEdited} onSettled={keepFocus} />
          )}
        </>
      )}
    </Dialog>
  );
}
