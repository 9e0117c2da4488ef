import { Fragment, memo } from "react";
import type { Message, Question } from "../api/types";
import { Markdown } from "../components/Markdown";
import { Tag } from "../components/Tag";
import type { Outgoing } from "../store/state";
import type { Transcript } from "../store/transcript";
import type { Steps } from "../store/turn";
import { useTexts } from "../texts";
import { ApprovalButtons } from "./ApprovalButtons";
import { Attachments } from "./Attachments";
import { Bubble } from "./Bubble";
import { ChangedFiles } from "./ChangedFiles";
import styles from "./Messages.module.css";
import { TurnSteps } from "./TurnSteps";

const ADMIN = { role: "user", sender: "admin" } as const;

const dayOf = (message?: Message) => message && new Date(message.created_at).toDateString();

type Props = Pick<Transcript, "messages" | "steps" | "questions">;

export const Messages = memo(function Messages({ messages, steps, questions }: Props) {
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
        approval={questions.find(({ kind, notice_id }) => kind === "approval" && notice_id === message.id)}
      />
    </Fragment>
  ));
});

interface StoredProps {
  message: Message;
  steps?: Steps;
  /** The one that this message shows, while it is open. */
  approval?: Question;
}

const StoredMessage = memo(function StoredMessage({ message, steps, approval }: StoredProps) {
  const { locale, chat } = useTexts();
  const moment = new Date(message.created_at);
  const caption = (
    <>
      <time dateTime={message.created_at} title={moment.toLocaleString(locale)}>
        {moment.toLocaleTimeString(locale, { timeStyle: "short" })}
      </time>
      {message.ignored && <Tag>{chat.ignored}</Tag>}
    </>
  );
  return (
    <Bubble from={message} caption={caption}>
      {steps && <TurnSteps steps={steps} />}
      <Markdown text={message.content} />
      <Attachments files={message.files} />
      {message.changes && <ChangedFiles roomId={message.task_id} listing={message.changes} />}
      {approval && <ApprovalButtons approval={approval} />}
    </Bubble>
  );
});

export function OutgoingMessage({ message }: { message: Outgoing }) {
  const { chat } = useTexts();
  return (
    <Bubble from={ADMIN} caption={chat.sending} busy>
      <Markdown text={message.content} />
    </Bubble>
  );
}
