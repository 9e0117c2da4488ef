/** The HTTP API, and the login that it needs. */

import createClient from "openapi-fetch";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Problem, paths } from "./types";

const PATIENCE_MS = 20_000;

export const api = createClient<paths>({
  fetch: (request) => fetch(request, { signal: AbortSignal.timeout(PATIENCE_MS) }),
});

/** Scripts cannot read the cookie, so the page remembers whether it has one. */
export const useLogin = create(
  persist<{ state: "in" | "out" | "ended" }>(() => ({ state: "out" }), { name: "agw.login" }),
);

/** The gateway answered, and said no. */
export class Refusal extends Error {
  constructor(
    readonly response: Response,
    problem?: Problem,
  ) {
    super(problem?.detail ?? `HTTP ${response.status}`);
  }
}

/** The body of a good answer. Any other is thrown as a `Refusal`. */
export async function answerOf<T>(call: Promise<{ data?: T; error?: Problem; response: Response }>) {
  const { data, error, response } = await call;
  if (response.status === 401) endLogin();
  if (data === undefined) throw new Refusal(response, error);
  return data;
}

export async function logIn(password: string) {
  await answerOf(api.POST("/api/login", { body: { password } }));
  useLogin.setState({ state: "in" });
}

export async function logOut() {
  await answerOf(api.POST("/api/logout"));
  useLogin.setState({ state: "out" });
}

export function endLogin() {
  if (useLogin.getState().state === "in") useLogin.setState({ state: "ended" });
}
