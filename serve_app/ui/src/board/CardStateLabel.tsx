import { Ban, CircleAlert, CircleCheck, CircleDashed, CirclePlay, LoaderCircle } from "lucide-react";
import type { CardState } from "../api/types";
import { useTexts } from "../texts";
import styles from "./CardStateLabel.module.css";

const ICONS = {
  pending: <CircleDashed />,
  ready: <CirclePlay />,
  running: <LoaderCircle />,
  completed: <CircleCheck />,
  failed: <CircleAlert />,
  cancelled: <Ban />,
};

export function CardStateLabel({ state }: { state: CardState }) {
  const texts = useTexts();
  return (
    <span className={styles.label} data-state={state}>
      {ICONS[state]}
      {texts.card.states[state]}
    </span>
  );
}
