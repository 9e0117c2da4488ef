import { LoaderCircle, Mic } from "lucide-react";
import type { CSSProperties } from "react";
import { IconButton } from "../components/Button";
import { Note } from "../components/Note";
import { useVoiceHealth } from "./api";
import { Callout, Controls, TroubleCallout } from "./Callout";
import styles from "./DictateButton.module.css";
import { useVoiceTexts } from "./texts";
import { useDictation } from "./useDictation";

export function DictateButton({ text, onText }: { text: string; onText(text: string): void }) {
  const texts = useVoiceTexts();
  const { data: health } = useVoiceHealth();
  const { phase, loudness, error, toggle, dismiss } = useDictation(text, onText);
  if (health?.enabled === false && !error) return null;
  return (
    <Controls>
      <IconButton
        icon={phase === "starting" || phase === "finishing" ? LoaderCircle : Mic}
        label={phase === "idle" ? texts.dictate : texts.stopDictating}
        className={styles.microphone}
        style={{ "--loudness": loudness } as CSSProperties}
        data-phase={phase}
        onClick={toggle}
      />
      {phase === "warming" && (
        <div className={styles.ifSlow}>
          <Callout side="above">
            <Note>{texts.warmingUp}</Note>
          </Callout>
        </div>
      )}
      <TroubleCallout side="above" error={error} onClose={dismiss} />
    </Controls>
  );
}
