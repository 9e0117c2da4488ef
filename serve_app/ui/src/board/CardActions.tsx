import { Ban, Pencil, RotateCcw, UserRound } from "lucide-react";
import { useState } from "react";
import type { Card, CardState } from "../api/types";
import { Button } from "../components/Button";
import { Failure } from "../components/Note";
import { useAction } from "../components/useAction";
import { useSteeringTexts } from "../steering/texts";
import { cancelCard, fetchWholeCard, reassignCard, retryCard } from "../store/cards";
import { useTexts } from "../texts";
import styles from "./CardActions.module.css";
import { CancelQuestion, ReassignQuestion } from "./CardQuestions";

const CAN_CANCEL: CardState[] = ["pending", "ready", "running", "failed"];
const CAN_RETRY: CardState[] = ["failed", "cancelled", "completed"];

interface Props {
  taskId: string;
  card: Card;
  /** Takes the card with its whole brief. */
  onEdit: (card?: Card) => void;
  /** A change was asked for, or thought better of. */
  onSettled: () => void;
}

export function CardActions({ taskId, card, onEdit, onSettled }: Props) {
  const texts = useTexts();
  const { redo } = useSteeringTexts();
  const [question, setQuestion] = useState<"cancel" | "reassign">();

  function settle() {
    setQuestion(undefined);
    onSettled();
  }

  const change = useAction((call: () => Promise<unknown>) => {
    settle();
    return call();
  });
  const cancel = () => change.run(() => cancelCard(taskId, card.id));
  const edit = () => change.run(() => fetchWholeCard(taskId, card.id).then(onEdit));
  const retry = () => change.run(() => retryCard(taskId, card.id));
  const reassign = (agent: string) => change.run(() => reassignCard(taskId, card.id, agent));

  return (
    <footer className={styles.actions} aria-busy={change.busy}>
      {question === "cancel" && <CancelQuestion onConfirm={cancel} onBack={settle} />}
      {question === "reassign" && <ReassignQuestion card={card} onConfirm={reassign} onBack={settle} />}
      {!question && (
        <>
          <Failure error={change.error} />
          {CAN_RETRY.includes(card.state) && (
            <Button look="outlined" onClick={retry}>
              <RotateCcw />
              {card.state === "completed" ? redo : texts.card.retry}
            </Button>
          )}
          <Button look="outlined" onClick={edit}>
            <Pencil />
            {texts.card.edit}
          </Button>
          <Button look="outlined" onClick={() => setQuestion("reassign")}>
            <UserRound />
            {texts.card.reassign}
          </Button>
          {CAN_CANCEL.includes(card.state) && (
            <Button look="outlined" onClick={() => setQuestion("cancel")}>
              <Ban />
              {texts.card.cancel}
            </Button>
          )}
        </>
      )}
    </footer>
  );
}
