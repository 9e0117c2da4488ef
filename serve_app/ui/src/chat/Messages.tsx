import { Fragment, memo } from "react";
import { Link } from "wouter";
import { tracePath } from "../analytics/paths";
import { useIsAdmin, useLogin } from "../api/client";
import type { Message, Question } from "../api/types";
import { CopyButton } from "../components/CopyButton";
import { Markdown } from "../components/Markdown";
import { Tag } from "../components/Tag";
import { type Outgoing, useGateway } from "../store/state";
import type { Transcript } from "../store/transcript";
import type { Steps } from "../store/turn";
import { useTexts } from "../texts";
import { Attachments } from "./Attachments";
import { Bubble } from "./Bubble";
import { ChangedFiles } from "./ChangedFiles";
import styles from "./Messages.module.css";
import { OpenQuestion } from "./OpenQuestion";
import { TurnSteps } from "./TurnSteps";

const dayOf = (message?: Message) => message && new Date(message.created_at).toDateString();

type Props = Pick<Transcript, "messages" | "steps">;

export const Messages = memo(function Messages({ messages, steps }: Props) {
  const questions = useGateway(({ questions }) => questions);
  const { locale } = useTexts();
  return messages.map((message, index) => (
    <Fragment key={message.id}>
      {dayOf(message) !== dayOf(messages[index - 1]) && (
        <p className={styles.day}>
          {new Date(message.created_at).toLocaleDateString(locale, { dateStyle: "full" })}
        </p>
      )}
      <StoredMessage
        message={message}
        steps={steps[message.id]}
        question={questions.find(({ notice_id }) => notice_id === message.id)}
      />
    </Fragment>
  ));
});

interface StoredProps {
  message: Message;
  steps?: Steps;
  /** The one that this message shows, while it is open. */
  question?: Question;
}

const StoredMessage = memo(function StoredMessage({ message, steps, question }: StoredProps) {
  const { locale, chat } = useTexts();
  const isAdmin = useIsAdmin();
  const moment = new Date(message.created_at);
  const text = <Markdown text={message.content} />;
  const time = (
    <time
      dateTime={message.created_at}
      title={moment.toLocaleString(locale) + (isAdmin ? ` · ${chat.trace}` : "")}
    >
      {moment.toLocaleTimeString(locale, { timeStyle: "short" })}
    </time>
  );
  const caption = (
    <>
      {isAdmin ? (
        <Link to={tracePath(message.id)} className={styles.trace}>
          {time}
        </Link>
      ) : (
        time
      )}
      <CopyButton text={message.content} className={styles.copy} />
      {message.ignored && <Tag>{chat.ignored}</Tag>}
    </>
  );
  return (
    <Bubble from={message} caption={caption}>
      {steps && <TurnSteps steps={steps} />}
      {question ? <OpenQuestion question={question}>{text}</OpenQuestion> : text}
      <Attachments files={message.files} />
      {message.changes && <ChangedFiles roomId={message.task_id} listing={message.changes} />}
    </Bubble>
  );
});

export function OutgoingMessage({ message }: { message: Outgoing }) {
  const { chat } = useTexts();
  const sender = useLogin(({ me }) => me.name);
  return (
    <Bubble from={{ role: "user", sender }} caption={chat.sending} busy>
      <Markdown text={message.content} />
      <Attachments files={message.files} />
    </Bubble>
  );
}
