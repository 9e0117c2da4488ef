/** The ways to answer an agent that waits for a person. */

import { useState } from "react";
import { Button } from "../components/Button";
import { Form } from "../components/Form";
import { Failure } from "../components/Note";
import { useAction } from "../components/useAction";
import { useTexts } from "../texts";
import styles from "./Guardian.module.css";

type Verdict = "approve" | "approve_for_task" | "deny";
type OnAnswer = (answer: string) => Promise<unknown>;

export function ApprovalButtons({ verdicts, onAnswer }: { verdicts: Verdict[]; onAnswer: OnAnswer }) {
  const texts = useTexts();
  const answering = useAction(onAnswer);
  return (
    <div className={styles.buttons} aria-busy={answering.busy}>
      {verdicts.map((verdict) => (
        <Button
          key={verdict}
          look={verdict === "approve" ? "primary" : "outlined"}
          onClick={() => answering.run(verdict)}
        >
          {texts.approval[verdict]}
        </Button>
      ))}
      <Failure error={answering.error} />
    </div>
  );
}

interface Props {
  options: string[];
  onAnswer: OnAnswer;
  onDecline?: () => Promise<unknown>;
}

export function AnswerForm({ options, onAnswer, onDecline }: Props) {
  const { question } = useTexts();
  const [typed, setTyped] = useState("");
  const answering = useAction(async (answer?: string) => (answer ? onAnswer(answer) : onDecline?.()));

  return (
    <Form className={styles.buttons} aria-busy={answering.busy} onSubmit={() => answering.run(typed)}>
      {options.map((option, index) => (
        <Button key={index} look="outlined" className={styles.option} onClick={() => answering.run(option)}>
          {option}
        </Button>
      ))}
      <input
        aria-label={question.own}
        placeholder={question.own}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Button type="submit" look="primary" disabled={!typed.trim()}>
        {question.answer}
      </Button>
      {onDecline && <Button onClick={() => answering.run()}>{question.decline}</Button>}
      <Failure error={answering.error} />
    </Form>
  );
}
