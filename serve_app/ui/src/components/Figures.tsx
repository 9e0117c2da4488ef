import type { ReactNode } from "react";
import styles from "./Figures.module.css";

/** A row of headline numbers. */
export function Figures({ children }: { children: ReactNode }) {
  return <dl className={styles.figures}>{children}</dl>;
}

export function Figure({ title, value, remark }: { title: string; value: ReactNode; remark?: ReactNode }) {
  return (
    <div className={styles.figure}>
      <dt>{title}</dt>
      <dd>{value}</dd>
      {remark && <dd className={styles.remark}>{remark}</dd>}
    </div>
  );
}
