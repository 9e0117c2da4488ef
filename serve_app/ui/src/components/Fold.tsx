import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Fold.module.css";

/** Detail that stays out of the way until it is asked for. */
export function Fold({ title, children }: { title: string; children: ReactNode }) {
  return (
    <details className={styles.fold}>
      <summary>
        <ChevronRight />
        {title}
      </summary>
      <div className={styles.detail}>{children}</div>
    </details>
  );
}
