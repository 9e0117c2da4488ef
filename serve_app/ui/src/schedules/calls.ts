import useSWR from "swr";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";

export type Schedule = Schemas["ScheduleOut"];
export type Run = Schemas["RunReport"];
export type Fields = Schemas["ScheduleIn"];

const LIVE = { refreshInterval: 5000 };

const named = (schedule_id: number) => ({ params: { path: { schedule_id } } });

export const useSchedules = () => useSWR("schedules", () => answerOf(api.GET("/api/schedules")), LIVE);

export const useRuns = (id: number) =>
  useSWR(["runs", id], () => answerOf(api.GET("/api/schedules/{schedule_id}/runs", named(id))), LIVE);

export const usePreview = (when: string, time_zone: string) =>
  useSWR(
    when.trim() ? { preview: { when, time_zone } } : null,
    ({ preview: query }) => answerOf(api.GET("/api/schedules/preview", { params: { query } })),
    { shouldRetryOnError: false },
  );

export const addSchedule = (body: Fields) => answerOf(api.POST("/api/schedules", { body }));

export const changeSchedule = (id: number, body: Schemas["ScheduleChanges"]) =>
  answerOf(api.PUT("/api/schedules/{schedule_id}", { ...named(id), body }));

export const removeSchedule = (id: number) => answerOf(api.DELETE("/api/schedules/{schedule_id}", named(id)));

export const runNow = (id: number) => answerOf(api.POST("/api/schedules/{schedule_id}/runs", named(id)));
