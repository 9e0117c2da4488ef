import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Fold.module.css";

/** Detail that stays out of the way until it is asked for. */
export function Fold({ title, plain, children }: { title: string; plain?: boolean; children: ReactNode }) {
  return (
    <details className={styles.fold}>
      <summary>
        <ChevronRight />
        {title}
      </summary>
      <div className={plain ? styles.plain : styles.detail}>{children}</div>
    </details>
  );
}
