import { answerOf, api } from "../api/client";
import type { Question } from "../api/types";
import { Button } from "../components/Button";
import { Failure } from "../components/Note";
import { useAction } from "../components/useAction";
import { useTexts } from "../texts";
import styles from "./Guardian.module.css";

const ANSWERS = ["approve", "approve_for_task", "deny"] as const;

export function ApprovalButtons({ approval: { request_id } }: { approval: Question }) {
  const texts = useTexts();
  const decide = useAction((answer: string) =>
    answerOf(api.POST("/api/question", { body: { request_id, answer } })),
  );
  return (
    <div className={styles.buttons} aria-busy={decide.busy}>
      {ANSWERS.map((answer) => (
        <Button
          key={answer}
          look={answer === "approve" ? "primary" : "outlined"}
          onClick={() => decide.run(answer)}
        >
          {texts.approval[answer]}
        </Button>
      ))}
      <Failure error={decide.error} />
    </div>
  );
}
