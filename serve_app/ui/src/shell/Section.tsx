/** The parts that the sidebar's lists are made of. */

import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { isWithin } from "../paths";
import { closeDrawer } from "./drawer";
import styles from "./Section.module.css";

interface Props {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, action, children }: Props) {
  return (
    <section aria-label={title} className={styles.section}>
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {children}
    </section>
  );
}

interface RowProps {
  icon: ReactNode;
  name: string;
  hint?: string;
  isUnread?: boolean;
  children?: ReactNode;
}

export function Row({ icon, name, hint, isUnread, children }: RowProps) {
  return (
    <div className={styles.row} title={hint || name}>
      {icon}
      <span className={styles.name} data-unread={isUnread}>
        {name}
      </span>
      {children}
    </div>
  );
}

export function LinkRow({ to, also = to, ...row }: RowProps & { to: string; also?: string }) {
  const [location] = useLocation();
  return (
    <Link
      to={to}
      className={styles.link}
      aria-current={(isWithin(location, to) || isWithin(location, also)) && "page"}
      onClick={closeDrawer}
    >
      <Row {...row} />
    </Link>
  );
}

export function Remark({ children }: { children: ReactNode }) {
  return <div className={styles.remark}>{children}</div>;
}
