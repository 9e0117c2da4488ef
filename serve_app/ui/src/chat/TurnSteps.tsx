import { Check, CircleDashed, X } from "lucide-react";
import type { ToolStep } from "../api/types";
import { Fold } from "../components/Fold";
import { useTexts } from "../texts";
import styles from "./TurnSteps.module.css";

const ICONS = { running: CircleDashed, completed: Check, failed: X };

export function TurnSteps({
  steps: { reasoning, tools },
}: {
  steps: { reasoning: { text: string }; tools: ToolStep[] };
}) {
  const { chat } = useTexts();
  const running = tools.findLast(({ state }) => state === "running");
  return (
    <>
      {reasoning.text && (
        <Fold title={chat.reasoning}>
          <p className={styles.reasoning}>{reasoning.text}</p>
        </Fold>
      )}
      {tools.length > 0 && (
        <Fold title={chat.toolSteps(tools.length) + (running ? ` · ${running.name}` : "")}>
          {tools.map((tool) => (
            <Tool key={tool.call_id} tool={tool} />
          ))}
        </Fold>
      )}
    </>
  );
}

function Tool({ tool: { name, state, summary } }: { tool: ToolStep }) {
  const { chat } = useTexts();
  const Icon = ICONS[state];
  return (
    <p className={styles.tool} data-state={state}>
      <Icon role="img" aria-label={chat.toolStates[state]} />
      {name}
      <code>{summary}</code>
    </p>
  );
}
