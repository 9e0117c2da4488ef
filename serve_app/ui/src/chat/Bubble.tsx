import { Info } from "lucide-react";
import type { ReactNode } from "react";
import type { Message } from "../api/types";
import { Avatar } from "../components/Avatar";
import styles from "./Bubble.module.css";

interface Props {
  from: Pick<Message, "role" | "sender">;
  /** What stands beside the name. */
  caption?: ReactNode;
  /** It is not stored yet, and may change. */
  busy?: boolean;
  children: ReactNode;
}

export function Bubble({ from: { role, sender }, caption, busy = false, children }: Props) {
  return (
    <article aria-label={sender} aria-busy={busy} data-role={role} className={styles.bubble}>
      {role === "system" ? <Info /> : <Avatar name={sender} isAgent={role === "agent"} />}
      <div>
        {role !== "system" && (
          <header>
            <bdi>{sender}</bdi>
            {caption}
          </header>
        )}
        {children}
      </div>
    </article>
  );
}
