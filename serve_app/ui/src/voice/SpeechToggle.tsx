import { CircleStop, Volume2, VolumeOff } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useIsAdmin } from "../api/client";
import { Button, IconButton } from "../components/Button";
import { Note } from "../components/Note";
import { allowTts, loadHealth, useVoiceHealth } from "./api";
import { Callout, Controls, TroubleCallout } from "./Callout";
import { useVoiceTexts } from "./texts";
import { Trouble } from "./trouble";
import { useReader } from "./useReader";

const useSwitch = create(persist(() => ({ isWanted: false }), { name: "agw.speech" }));

export function SpeechToggle({ roomId }: { roomId: string }) {
  const texts = useVoiceTexts();
  const { data: health, mutate: setHealth } = useVoiceHealth();
  const isOn = useSwitch(({ isWanted }) => isWanted) && health?.tts.ready === true;
  const isAdmin = useIsAdmin();
  const [isAsking, setAsking] = useState(false);
  const [error, setError] = useState<Error>();
  const { isReading, skip } = useReader(roomId, isOn, setError);

  async function turnOn() {
    const now = await loadHealth();
    await setHealth(now, { revalidate: false });
    const { reason } = now.tts;
    if (reason === "tts_off") return setAsking(true);
    if (reason) throw new Trouble(reason);
    useSwitch.setState({ isWanted: true });
  }

  function toggle() {
    setError(undefined);
    if (isOn) useSwitch.setState({ isWanted: false });
    else turnOn().catch(setError);
  }

  async function agree() {
    setAsking(false);
    if (!(await allowTts()).enabled) throw new Trouble("overridden");
    await turnOn();
  }

  if (health?.enabled === false && !error) return null;
  if (!isAdmin && !health?.tts.ready) return null; // Only the admin can consent to it.
  return (
    <Controls>
      {isReading && <IconButton icon={CircleStop} label={texts.stopReading} onClick={skip} />}
      <IconButton
        icon={isOn ? Volume2 : VolumeOff}
        label={texts.readAloud}
        aria-pressed={isOn}
        onClick={toggle}
      />
      {isAsking && (
        <Callout side="below" onClose={() => setAsking(false)}>
          <Note>{texts.consent}</Note>
          <Button look="primary" autoFocus onClick={() => agree().catch(setError)}>
            {texts.agree}
          </Button>
        </Callout>
      )}
      <TroubleCallout side="below" error={error} onClose={() => setError(undefined)} />
    </Controls>
  );
}
