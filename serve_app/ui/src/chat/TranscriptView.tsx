import { useShallow } from "zustand/react/shallow";
import { Button } from "../components/Button";
import { Failure } from "../components/Note";
import { useAction } from "../components/useAction";
import { changeTranscript, loadOlder } from "../store/rooms";
import { useGateway } from "../store/state";
import { useAgents } from "../store/status";
import { type Transcript, withOnlyNewest } from "../store/transcript";
import { useTexts } from "../texts";
import { EmptyRoom, NoAgents } from "./EmptyRoom";
import { Messages, OutgoingMessage } from "./Messages";
import { Scroller } from "./Scroller";
import styles from "./Scroller.module.css";
import { TurnPreview } from "./TurnPreview";

/** So that a page that stays open for weeks stays quick. */
const MOST_HELD = 400;

export function TranscriptView({ transcript }: { transcript: Transcript }) {
  const texts = useTexts();
  const { roomId, messages, steps, turns, hasOlder } = transcript;
  const outbox = useGateway(useShallow(({ outbox }) => outbox.filter((sent) => sent.roomId === roomId)));
  const hasAgents = useAgents().length > 0;
  const older = useAction(() => loadOlder(transcript));
  const letOldOnesGo = () => changeTranscript(roomId, (all) => withOnlyNewest(all, MOST_HELD / 2));
  return (
    <Scroller
      oldestId={messages[0]?.id}
      lastWritten={outbox.at(-1)?.clientId}
      onAtEnd={messages.length > MOST_HELD ? letOldOnesGo : undefined}
    >
      {hasOlder && (
        <div className={styles.older}>
          <Button look="outlined" aria-busy={older.busy} onClick={older.run}>
            {texts.chat.loadOlder}
          </Button>
          <Failure error={older.error} />
        </div>
      )}
      {hasAgents && messages.length + outbox.length === 0 && <EmptyRoom roomId={roomId} />}
      <Messages messages={messages} steps={steps} />
      {outbox.map((message) => (
        <OutgoingMessage key={message.clientId} message={message} />
      ))}
      {turns.map((turn) => (
        <TurnPreview key={turn.id} roomId={roomId} turn={turn} />
      ))}
      {!hasAgents && <NoAgents />}
    </Scroller>
  );
}
