import { Play } from "lucide-react";
import { useEffect, useRef } from "react";
import { IconButton } from "../components/Button";
import { useTexts } from "../texts";
import { useVoices } from "./api";
import { SettingRow } from "./SettingRow";
import { allowSound, play, soundOf } from "./speaker";
import { useVoiceTexts } from "./texts";

const SAMPLES: Record<string, string> = {
  zh: "你好，这是我的声音。",
  en: "Hello, this is my voice.",
  ja: "こんにちは、これが私の声です。",
};

interface Props {
  label: string;
  value: string;
  /** The voice that speaks while none is chosen, if that is allowed. */
  fallback?: string;
  onChange(voice: string): void;
  onTrouble(trouble?: Error): void;
}

export function VoiceChoice({ label, value, fallback, onChange, onTrouble }: Props) {
  const { settings: texts } = useVoiceTexts();
  const voices = useVoices() ?? [];
  const languages = new Intl.DisplayNames(useTexts().locale, { type: "language" });
  const sample = useRef<AbortController>(undefined);
  useEffect(() => () => sample.current?.abort(), []);

  function nameOf(locale: string) {
    const [language = "", region, dialect = ""] = locale.split("-");
    return [languages.of(`${language}-${region}`), texts.dialects[dialect]].filter(Boolean).join(" · ");
  }

  async function listen() {
    allowSound();
    onTrouble(undefined);
    sample.current?.abort();
    sample.current = new AbortController();
    const { signal } = sample.current;
    const voice = value || fallback || "";
    await play(await soundOf({ voice, text: SAMPLES[voice.slice(0, 2)] ?? "1, 2, 3." }), signal);
  }

  return (
    <SettingRow label={label}>
      {(naming) => (
        <>
          <select {...naming} value={value} onChange={({ target }) => onChange(target.value)}>
            {fallback && <option value="">{texts.sameVoice}</option>}
            {value && !voices.some(({ id }) => id === value) && <option>{value}</option>}
            {[...Map.groupBy(voices, ({ locale }) => locale)].map(([locale, group]) => (
              <optgroup key={locale} label={nameOf(locale)}>
                {group.map(({ id, name, gender }) => (
                  <option key={id} value={id}>
                    {name} · {texts.genders[gender]}
                  </option>
                ))}
              </optgroup>
            ))}
          </select>
          <IconButton icon={Play} label={texts.listen(label)} onClick={() => listen().catch(onTrouble)} />
        </>
      )}
    </SettingRow>
  );
}
