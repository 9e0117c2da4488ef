import { ArrowDown } from "lucide-react";
import { useEffect } from "react";
import { useShallow } from "zustand/react/shallow";
import { Button } from "../components/Button";
import { Failure } from "../components/Note";
import { useAction } from "../components/useAction";
import { loadOlder } from "../store/rooms";
import { useGateway } from "../store/state";
import type { Transcript } from "../store/transcript";
import { useTexts } from "../texts";
import { EmptyRoom } from "./EmptyRoom";
import { Messages, OutgoingMessage } from "./Messages";
import styles from "./TranscriptView.module.css";
import { TurnPreview } from "./TurnPreview";
import { useReadingPosition } from "./useReadingPosition";

export function TranscriptView({ transcript }: { transcript: Transcript }) {
  const texts = useTexts();
  const { roomId, messages, steps, questions, turns, hasOlder } = transcript;
  const outbox = useGateway(useShallow(({ outbox }) => outbox.filter((sent) => sent.roomId === roomId)));
  const { scroller, content, isAtEnd, goToEnd } = useReadingPosition(messages[0]?.id);
  const older = useAction(() => loadOlder(transcript));

  const lastWritten = outbox.at(-1)?.clientId;
  useEffect(() => {
    if (lastWritten) goToEnd();
  }, [lastWritten, goToEnd]);

  return (
    <div className={styles.frame}>
      <div ref={scroller} role="log" aria-label={texts.chat.messages} className={styles.scroller}>
        <div ref={content} className={styles.column}>
          {hasOlder && (
            <div className={styles.older}>
              <Button look="outlined" aria-busy={older.busy} onClick={older.run}>
                {texts.chat.loadOlder}
              </Button>
              <Failure error={older.error} />
            </div>
          )}
          {messages.length + outbox.length === 0 && <EmptyRoom roomId={roomId} />}
          <Messages messages={messages} steps={steps} questions={questions} />
          {outbox.map((message) => (
            <OutgoingMessage key={message.clientId} message={message} />
          ))}
          {turns.map((turn) => (
            <TurnPreview key={turn.id} roomId={roomId} turn={turn} />
          ))}
        </div>
      </div>
      {!isAtEnd && (
        <Button look="outlined" className={styles.toEnd} onClick={goToEnd}>
          <ArrowDown />
          {texts.chat.toNewest}
        </Button>
      )}
    </div>
  );
}
