import { Square } from "lucide-react";
import { memo } from "react";
import { Button } from "../components/Button";
import { SteerButton } from "../steering/SteerButton";
import { say } from "../store/outbox";
import { useGateway } from "../store/state";
import type { Turn } from "../store/turn";
import { useTexts } from "../texts";
import { Bubble } from "./Bubble";
import { StreamingText } from "./StreamingText";
import styles from "./TurnPreview.module.css";
import { TurnSteps } from "./TurnSteps";

export const TurnPreview = memo(function TurnPreview({ roomId, turn }: { roomId: string; turn: Turn }) {
  const { chat } = useTexts();
  const asks = useGateway(({ questions }) =>
    questions.some(({ task_id, agent, parked }) => task_id === roomId && agent === turn.agent && !parked),
  );
  const caption = (
    <>
      {turn.position !== null ? chat.queued(turn.position) : asks ? chat.waitsForYou : <Working />}
      {turn.position === null && <SteerButton roomId={roomId} agent={turn.agent} />}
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
      <StreamingText text={turn.answer.text} />
    </Bubble>
  );
});

export function Working() {
  return <span className={styles.working}>{useTexts().chat.working}</span>;
}
