/** Voice's routes. */

import useSWR from "swr";
import useSWRImmutable from "swr/immutable";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";

export type DictationFrames = Schemas["DictationFrames"];
export type Speech = Pick<Schemas["SpeechIn"], "text"> & Partial<Schemas["SpeechIn"]>;
export type Words = Schemas["Words"];

export const loadHealth = () => answerOf(api.GET("/api/voice/health"));

export const useVoiceHealth = () => useSWR("voice health", loadHealth);

export const useVoices = () => useSWRImmutable("voices", () => answerOf(api.GET("/api/voice/voices"))).data;

export const allowTts = () => answerOf(api.POST("/api/voice/settings/tts", { body: { enabled: true } }));

export const fetchSpeech = (speech: Speech) =>
  answerOf(api.POST("/api/voice/tts", { body: { agent: "", ...speech }, parseAs: "arrayBuffer" }));
