import type { ReactNode } from "react";
import styles from "./Placeholder.module.css";

/** Fills a view that has nothing to show, and says what to do next. */
export function Placeholder({ title, children }: { title?: string; children: ReactNode }) {
  return (
    <div className={styles.placeholder}>
      {title && <h2>{title}</h2>}
      {children}
    </div>
  );
}
