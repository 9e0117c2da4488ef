import type { ComponentProps } from "react";
import type { Connection } from "../api/socket";
import type { Agent, Channel } from "../api/types";
import styles from "./StateLabel.module.css";

type State = Connection | Agent["status"]["state"] | Channel["status"]["state"];

const TONES: Record<State, "good" | "waiting" | "bad" | "off"> = {
  running: "good",
  online: "good",
  connected: "good",
  connecting: "waiting",
  offline: "bad",
  failed: "bad",
  disabled: "off",
};

export function StateLabel({ state, ...props }: ComponentProps<"span"> & { state: State }) {
  return <span className={styles.label} data-tone={TONES[state]} {...props} />;
}
