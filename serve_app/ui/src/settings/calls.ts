import useSWR from "swr";
import useSWRImmutable from "swr/immutable";
import { answerOf, api } from "../api/client";
import type { Values } from "../forms/values";

export const useSections = () =>
  useSWRImmutable("config sections", () => answerOf(api.GET("/api/forms/config")));

export const useConfig = () => useSWR("config", () => answerOf(api.GET("/api/config")));

/** Gives the settings that now apply. */
export function changeConfig(section: string, changes: Values) {
  return answerOf(api.PUT("/api/config", { body: section ? { [section]: changes } : changes }));
}

export const valuesOf = (config: Values, section: string) => (section ? config[section] : config) as Values;
