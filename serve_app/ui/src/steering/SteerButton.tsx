import { CornerUpRight } from "lucide-react";
import { Button } from "../components/Button";
import { changeDraft } from "../store/state";
import { useSteeringTexts } from "./texts";

const STEERING = /^\/steer \S+ */;

/** The correction is written in the composer, which also takes files and dictation. */
export function SteerButton({ roomId, agent }: { roomId: string; agent: string }) {
  const texts = useSteeringTexts();

  function begin() {
    changeDraft(roomId, ({ text }) => ({ text: `/steer ${agent} ${text.replace(STEERING, "")}` }));
    document.getElementById("composer")?.focus();
  }

  return (
    <Button aria-label={texts.steerAgent(agent)} onClick={begin}>
      <CornerUpRight />
      {texts.steer}
    </Button>
  );
}
