import type { ReactNode } from "react";
import { Note } from "../components/Note";
import styles from "./FieldRow.module.css";

interface Props {
  /** The control's. The help has this id followed by `-help`. */
  id: string;
  label: string;
  help?: string;
  required?: boolean;
  children: ReactNode;
}

export function FieldRow({ id, label, help, required, children }: Props) {
  return (
    <div className={styles.row}>
      <div className={styles.naming} data-required={required}>
        <label htmlFor={id}>{label}</label>
        <div id={`${id}-help`}>{help && <Note>{help}</Note>}</div>
      </div>
      <div className={styles.control}>{children}</div>
    </div>
  );
}

export function FieldRows({ children }: { children: ReactNode }) {
  return <div className={styles.rows}>{children}</div>;
}
