import type { ReactNode } from "react";
import type { Question } from "../api/types";
import { Code } from "../components/Code";
import { Fold } from "../components/Fold";
import { answerQuestion } from "../store/questions";
import { useTexts } from "../texts";
import { AnswerForm, ApprovalButtons } from "./Answering";
import styles from "./Guardian.module.css";

/** How much of a question AGW's notice quotes. */
const QUOTED = 8_000;

/** Frames the notice that shows a question, for as long as it can be answered. */
export function OpenQuestion({ question, children }: { question: Question; children: ReactNode }) {
  const texts = useTexts();
  const onAnswer = (answer: string) => answerQuestion(question, answer);
  return (
    <div className={styles.question} data-risk={question.risk}>
      {children}
      {question.text.length > QUOTED && (
        <Fold title={texts.question.whole} plain>
          <Code text={question.text} />
        </Fold>
      )}
      {question.kind === "approval" ? (
        <ApprovalButtons verdicts={["approve", "approve_for_task", "deny"]} onAnswer={onAnswer} />
      ) : (
        <AnswerForm options={question.options} onAnswer={onAnswer} />
      )}
    </div>
  );
}
