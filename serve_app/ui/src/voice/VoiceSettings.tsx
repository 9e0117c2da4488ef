/** The Voice tab of Settings. Each change is saved as it is made, so that it can be heard at once. */

import { useState } from "react";
import type { Schemas } from "../api/types";
import { Loaded } from "../components/Loaded";
import { Note } from "../components/Note";
import { Panel } from "../components/Page";
import { Switch } from "../components/Switch";
import { FieldRows } from "../forms/FieldRow";
import type { Values } from "../forms/values";
import { changeConfig, useConfig } from "../settings/calls";
import { useAgents } from "../store/status";
import { useVoiceHealth } from "./api";
import { SettingRow } from "./SettingRow";
import { useVoiceTexts } from "./texts";
import { Trouble, useExplanation } from "./trouble";
import { VoiceChoice } from "./VoiceChoice";

const RATES = [0.75, 1, 1.25, 1.5, 2];

export function VoiceSettings() {
  const { settings: texts, troubles } = useVoiceTexts();
  const config = useConfig();
  const isInstalled = useVoiceHealth().data?.asr.reason !== "no_extra";
  const { save, explanation } = useSaving();
  return (
    <Loaded from={config}>
      {({ voice }) => (
        <>
          <Panel title={texts.title}>
            <FieldRows>
              <SettingRow label={texts.enabled}>
                {(naming) => (
                  <Switch {...naming} checked={voice.enabled} onChange={(enabled) => save({ enabled })} />
                )}
              </SettingRow>
            </FieldRows>
            {!isInstalled && <Note tone="waiting">{troubles.no_extra}</Note>}
            {explanation && <Note tone="bad">{explanation}</Note>}
          </Panel>
          {voice.enabled && <SpeechIn asr={voice.asr} />}
          {voice.enabled && <SpeechOut tts={voice.tts} />}
        </>
      )}
    </Loaded>
  );
}

function SpeechIn({ asr }: { asr: Schemas["Asr"] }) {
  const { settings: texts, troubles } = useVoiceTexts();
  const obstacle = useVoiceHealth().data?.asr.reason;
  const { save, explanation } = useSaving("asr");

  function savePath({ value }: HTMLInputElement) {
    if (value.trim() !== asr.model_path) save({ model_path: value.trim() });
  }

  return (
    <Panel title={texts.speechIn}>
      <Note>{texts.speechInHint}</Note>
      <FieldRows>
        <SettingRow label={texts.language}>
          {(naming) => (
            <select
              {...naming}
              value={asr.language}
              disabled={asr.model_path !== ""}
              onChange={({ target }) => save({ language: target.value })}
            >
              <option value="zh">中文</option>
              <option value="en">English</option>
            </select>
          )}
        </SettingRow>
        <SettingRow label={texts.modelPath} help={texts.modelPathHint}>
          {(naming) => (
            <input
              {...naming}
              defaultValue={asr.model_path}
              spellCheck={false}
              onBlur={({ target }) => savePath(target)}
              onKeyDown={({ key, currentTarget }) => key === "Enter" && savePath(currentTarget)}
            />
          )}
        </SettingRow>
        <SettingRow label={texts.voiceNotes}>
          {(naming) => (
            <Switch {...naming} checked={asr.voice_notes} onChange={(voice_notes) => save({ voice_notes })} />
          )}
        </SettingRow>
      </FieldRows>
      {obstacle === "no_model" && <Note tone="waiting">{texts.download(asr.language)}</Note>}
      {obstacle === "not_a_model" && <Note tone="waiting">{troubles.not_a_model}</Note>}
      {explanation && <Note tone="bad">{explanation}</Note>}
    </Panel>
  );
}

function SpeechOut({ tts }: { tts: Schemas["Tts"] }) {
  const { settings: texts, consent } = useVoiceTexts();
  const agents = useAgents();
  const { save, explanation, setError } = useSaving("tts");
  const ownVoices = new Map(Object.entries(tts.agent_voices));
  return (
    <Panel title={texts.speechOut}>
      <FieldRows>
        <SettingRow label={texts.allowTts} help={consent}>
          {(naming) => <Switch {...naming} checked={tts.enabled} onChange={(enabled) => save({ enabled })} />}
        </SettingRow>
        {tts.enabled && (
          <>
            <SettingRow label={texts.rate}>
              {(naming) => (
                <select {...naming} value={tts.rate} onChange={({ target }) => save({ rate: +target.value })}>
                  {[...new Set([...RATES, tts.rate])].sort().map((rate) => (
                    <option key={rate} value={rate}>
                      {rate}×
                    </option>
                  ))}
                </select>
              )}
            </SettingRow>
            <VoiceChoice
              label={texts.voice}
              value={tts.voice}
              onChange={(voice) => save({ voice })}
              onTrouble={setError}
            />
            {agents.map(({ name }) => (
              <VoiceChoice
                key={name}
                label={texts.voiceOf(name)}
                value={ownVoices.get(name) ?? ""}
                fallback={tts.voice}
                onChange={(voice) => save({ agent_voices: { [name]: voice || null } })}
                onTrouble={setError}
              />
            ))}
          </>
        )}
      </FieldRows>
      {explanation && <Note tone="bad">{explanation}</Note>}
    </Panel>
  );
}

function useSaving(half?: "asr" | "tts") {
  const config = useConfig();
  const health = useVoiceHealth();
  const [error, setError] = useState<Error>();

  async function save(changes: Values) {
    setError(undefined);
    const applied = await changeConfig("voice", half ? { [half]: changes } : changes);
    await Promise.all([config.mutate(applied, { revalidate: false }), health.mutate()]);
    const now: Values = half ? applied.voice[half] : applied.voice;
    if (
      Object.entries(changes).some(([name, wanted]) => typeof wanted !== "object" && wanted !== now[name])
    ) {
      throw new Trouble("overridden");
    }
  }

  return {
    save: (changes: Values) => void save(changes).catch(setError),
    explanation: useExplanation(error),
    setError,
  };
}
