import { Square } from "lucide-react";
import { memo, useDeferredValue } from "react";
import { Button } from "../components/Button";
import { Markdown } from "../components/Markdown";
import { say } from "../store/outbox";
import type { Turn } from "../store/turn";
import { useTexts } from "../texts";
import { Bubble } from "./Bubble";
import styles from "./TurnPreview.module.css";
import { TurnSteps } from "./TurnSteps";

export const TurnPreview = memo(function TurnPreview({ roomId, turn }: { roomId: string; turn: Turn }) {
  const { chat } = useTexts();
  // Parsing Markdown for each delta gives way to typing.
  const answer = useDeferredValue(turn.answer.text);
  const caption = (
    <>
      {turn.position === null ? (
        <span className={styles.working}>{chat.working}</span>
      ) : (
        chat.queued(turn.position)
      )}
      <Button
        className={styles.stop}
        aria-label={chat.stopAgent(turn.agent)}
        onClick={() => say(roomId, `/cancel ${turn.agent}`)}
      >
        <Square />
        {chat.stop}
      </Button>
    </>
  );
  return (
    <Bubble from={{ role: "agent", sender: turn.agent }} caption={caption} busy>
      <TurnSteps steps={turn.steps} />
      <Markdown text={answer} />
    </Bubble>
  );
});
