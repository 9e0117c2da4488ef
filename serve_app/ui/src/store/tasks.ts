/** The tasks and their status. */

import useSWR from "swr";
import { answerOf, api } from "../api/client";
import type { Task, TasksFrame } from "../api/types";
import { putRoom } from "./rooms";
import { useGateway } from "./state";

export const useTask = (taskId: string) => useGateway(({ tasks }) => tasks[taskId]);

export const useTaskStatus = (taskId: string) => useGateway(({ tasks }) => tasks[taskId]?.status);

export function useDeletedTasks() {
  const rooms = useGateway(({ rooms }) => rooms?.length);
  return useSWR(["deleted tasks", rooms], () =>
    answerOf(api.GET("/api/tasks", { params: { query: { deleted: true } } })),
  );
}

export async function loadTasks() {
  noteStatus(await answerOf(api.GET("/api/tasks")));
}

export function noteTasks({ action, data }: TasksFrame) {
  // A deleted task leaves the page with its room.
  if (action !== "deleted") noteStatus([data].flat());
}

export async function createTask(name: string) {
  const task = await answerOf(api.POST("/api/tasks", { body: { name, goal: "", confirm: false } }));
  putRoom({ id: task.id, name: task.name, kind: "task" });
  return task;
}

export function renameTask(task_id: string, name: string) {
  return answerOf(api.PUT("/api/tasks/{task_id}", { params: { path: { task_id } }, body: { name } }));
}

export function deleteTask(task_id: string) {
  return answerOf(api.DELETE("/api/tasks/{task_id}", { params: { path: { task_id } } }));
}

export function restoreTask(task_id: string) {
  return answerOf(api.POST("/api/tasks/{task_id}/restore", { params: { path: { task_id } } }));
}

export function pauseTask(task_id: string) {
  return answerOf(api.POST("/api/tasks/{task_id}/pause", { params: { path: { task_id } } }));
}

export function resumeTask(task_id: string) {
  return answerOf(api.POST("/api/tasks/{task_id}/resume", { params: { path: { task_id } } }));
}

function noteStatus(told: Task[]) {
  const byId = Object.fromEntries(told.map((task) => [task.id, task]));
  useGateway.setState(({ tasks }) => ({ tasks: { ...tasks, ...byId } }));
}
