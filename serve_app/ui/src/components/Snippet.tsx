import styles from "./Snippet.module.css";

/** A command to copy: one click selects it all. */
export function Snippet({ children }: { children: string }) {
  return <code className={styles.snippet}>{children}</code>;
}
