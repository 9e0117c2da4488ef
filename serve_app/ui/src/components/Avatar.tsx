import type { CSSProperties } from "react";
import styles from "./Avatar.module.css";

const HUES = [25, 70, 115, 160, 205, 250, 295, 340];

/** Agents are coloured squares, and people grey circles, so that one cannot pass for the other. */
export function Avatar({ name, isAgent, small }: { name: string; isAgent: boolean; small?: boolean }) {
  const letters = [...name];
  const hash = letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 65_521, 0);
  return (
    <span
      aria-hidden
      className={styles.avatar}
      data-agent={isAgent}
      data-small={small}
      data-letter={letters[0]?.toUpperCase()}
      style={{ "--hue": HUES[hash % HUES.length] } as CSSProperties}
    />
  );
}
