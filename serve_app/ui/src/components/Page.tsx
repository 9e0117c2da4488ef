/** The frame of every view but the chat and the console. */

import type { ComponentProps, ReactNode } from "react";
import { ViewHeader } from "../shell/ViewHeader";
import styles from "./Page.module.css";

type Props = ComponentProps<typeof ViewHeader> & { tabs?: ReactNode; narrow?: boolean; children: ReactNode };

export function Page({ tabs, narrow, children, ...header }: Props) {
  return (
    <>
      <ViewHeader {...header} />
      {tabs}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keys must be able to scroll it. */}
      <div className={styles.scroller} tabIndex={0}>
        <div className={styles.column} data-narrow={narrow}>
          {children}
        </div>
      </div>
    </>
  );
}

export function Panel({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section aria-label={title} className={styles.panel}>
      <header>
        <h2>{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** Things side by side, which wrap. */
export function Inline({ children }: { children: ReactNode }) {
  return <div className={styles.inline}>{children}</div>;
}

/** A framed stack. */
export function Box({ children }: { children: ReactNode }) {
  return <div className={styles.box}>{children}</div>;
}
