import type { SessionQuestion } from "../api/types";
import { AnswerForm, ApprovalButtons } from "../chat/Answering";
import { Bubble } from "../chat/Bubble";
import guardian from "../chat/Guardian.module.css";
import { StreamingText } from "../chat/StreamingText";
import { Working } from "../chat/TurnPreview";
import { TurnSteps } from "../chat/TurnSteps";
import { Code } from "../components/Code";
import { Markdown } from "../components/Markdown";
import { Note } from "../components/Note";
import { reject, reply } from "./calls";
import type { Exchange } from "./exchange";
import { useConsoleTexts } from "./texts";

interface Props {
  agent: string;
  onAnswered: (questionId: string) => void;
}

export function ExchangeView({ exchange, ...props }: Props & { exchange: Exchange }) {
  const texts = useConsoleTexts();
  const { prompt, text, reasoning, tools, questions, end } = exchange;
  return (
    <>
      {prompt && (
        <Bubble from={{ role: "user", sender: "admin" }}>
          <Markdown text={prompt} />
        </Bubble>
      )}
      <Bubble from={{ role: "agent", sender: props.agent }} caption={!end && <Working />} busy={!end}>
        <TurnSteps steps={{ reasoning: { text: reasoning }, tools }} />
        {end ? <Markdown text={text} /> : <StreamingText text={text} />}
        {questions.map((question) => (
          <Question key={question.id} question={question} {...props} />
        ))}
        {end?.outcome === "cancelled" && <Note>{texts.stopped}</Note>}
        {end?.error && <Note tone="bad">{end.error}</Note>}
      </Bubble>
    </>
  );
}

function Question({ agent, question, onAnswered }: Props & { question: SessionQuestion }) {
  const done = () => onAnswered(question.id);
  const onAnswer = (answer: string) => reply(agent, question, answer).then(done);
  return (
    <div className={guardian.question}>
      {question.kind === "permission" ? (
        <>
          <Code text={question.text} />
          <ApprovalButtons verdicts={["approve", "deny"]} onAnswer={onAnswer} />
        </>
      ) : (
        <>
          <Markdown text={question.text} />
          <AnswerForm
            options={question.options}
            onAnswer={onAnswer}
            onDecline={() => reject(agent, question).then(done)}
          />
        </>
      )}
    </div>
  );
}
