import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../components/Button";
import { Note } from "../components/Note";
import styles from "./Callout.module.css";
import { useVoiceTexts } from "./texts";
import { useExplanation } from "./trouble";

interface Props {
  side: "above" | "below";
  onClose?: () => void;
}

/** Buttons, to which a `Callout` among them is attached. */
export function Controls({ children }: { children: ReactNode }) {
  return <div className={styles.controls}>{children}</div>;
}

export function Callout({ side, onClose, children }: Props & { children: ReactNode }) {
  const texts = useVoiceTexts();
  return (
    <div className={styles.callout} data-side={side}>
      {children}
      {onClose && <IconButton icon={X} label={texts.dismiss} onClick={onClose} />}
    </div>
  );
}

export function TroubleCallout({ error, ...props }: Props & { error?: Error }) {
  const explanation = useExplanation(error);
  return (
    explanation && (
      <Callout {...props}>
        <Note tone="bad">{explanation}</Note>
      </Callout>
    )
  );
}
