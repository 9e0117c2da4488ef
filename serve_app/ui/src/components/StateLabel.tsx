import type { ComponentProps } from "react";
import type { Connection } from "../api/socket";
import type { Agent, Channel, Task } from "../api/types";
import styles from "./StateLabel.module.css";

type State = Connection | Agent["status"]["state"] | Channel["status"]["state"] | Task["status"] | "working";

const TONES: Record<State, "good" | "busy" | "waiting" | "bad" | "off"> = {
  running: "good",
  online: "good",
  connected: "good",
  done: "good",
  working: "busy",
  paused: "waiting",
  connecting: "waiting",
  offline: "bad",
  failed: "bad",
  idle: "off",
  disabled: "off",
};

export function StateLabel({ state, ...props }: ComponentProps<"span"> & { state: State }) {
  return <span className={styles.label} data-tone={TONES[state]} {...props} />;
}
