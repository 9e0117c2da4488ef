import { ChevronRight, Menu } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { IconButton } from "../components/Button";
import { StateLabel } from "../components/StateLabel";
import { Tag } from "../components/Tag";
import { useGateway } from "../store/state";
import { useTexts } from "../texts";
import { SIDEBAR_ID } from "./drawer";
import styles from "./ViewHeader.module.css";

interface Props {
  title?: string;
  kind?: string;
  /** The view that leads to this one. */
  parent?: { path: string; title: string };
  actions?: ReactNode;
}

export function ViewHeader({ title, kind, parent, actions }: Props) {
  const texts = useTexts();
  const connection = useGateway(({ connection }) => connection);
  const name = useGateway(({ status }) => status?.name ?? "AGW");
  const waiting = useGateway(({ questions }) => questions.length);
  return (
    <header className={styles.header}>
      <title>{`${waiting ? `(${waiting}) ` : ""}${title ? `${title} · ` : ""}${name}`}</title>
      <IconButton
        icon={Menu}
        label={texts.views.menu}
        className={styles.menu}
        data-waiting={waiting > 0}
        popoverTarget={SIDEBAR_ID}
      />
      {parent && (
        <span className={styles.parent}>
          <Link to={parent.path}>{parent.title}</Link>
          <ChevronRight />
        </span>
      )}
      {title && <h1>{title}</h1>}
      {kind && <Tag>{kind}</Tag>}
      <div className={styles.actions}>{actions}</div>
      <StateLabel role="status" state={connection}>
        {texts.connection[connection]}
      </StateLabel>
    </header>
  );
}
