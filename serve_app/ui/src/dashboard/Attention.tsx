import { CircleAlert, CircleCheck } from "lucide-react";
import type { Status } from "../api/types";
import { LinkButton } from "../components/Button";
import { Panel } from "../components/Page";
import styles from "./Attention.module.css";
import { useProblems } from "./problems";
import { useDashboardTexts } from "./texts";

export function Attention({ status }: { status: Status }) {
  const texts = useDashboardTexts();
  const problems = useProblems(status);
  return (
    <Panel title={texts.attention}>
      <ul className={styles.problems}>
        {problems.length === 0 && (
          <li data-tone="good">
            <CircleCheck />
            <p>{texts.allWell}</p>
          </li>
        )}
        {problems.map(({ what, detail, isFault, fix, path }, index) => (
          <li key={index} data-tone={isFault ? "bad" : "waiting"}>
            <CircleAlert />
            <p>
              {what}
              {detail && <small>{detail}</small>}
            </p>
            <LinkButton to={path}>{fix}</LinkButton>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
