import type { ReactNode } from "react";
import { Link } from "wouter";
import styles from "./Choices.module.css";

/** Large links, for where to go next. */
export function Choices({ choices }: { choices: { path: string; title: string; hint?: ReactNode }[] }) {
  return (
    <div className={styles.choices}>
      {choices.map(({ path, title, hint }) => (
        <Link key={path} to={path}>
          <strong>{title}</strong>
          <small>{hint}</small>
        </Link>
      ))}
    </div>
  );
}
