import { Refusal } from "../api/client";
import { useTexts } from "../texts";
import styles from "./Note.module.css";

/** A line of small print, in which `backticks` mark what to type. */
export function Note({ children, tone }: { children: string; tone?: "good" | "waiting" | "bad" }) {
  return (
    <p className={styles.note} data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      {children
        .split(/(`[^`]+`)/)
        .map((part, index) => (index % 2 ? <code key={index}>{part.slice(1, -1)}</code> : part))}
    </p>
  );
}

/** Why a call to the gateway failed, if it did. */
export function Failure({ error }: { error?: Error }) {
  const texts = useTexts();
  return error && <Note tone="bad">{error instanceof Refusal ? error.message : texts.unreachable}</Note>;
}
