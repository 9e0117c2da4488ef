/** The HTTP API, and the login that it needs. */

import createClient from "openapi-fetch";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Problem, paths } from "./types";

/** The gateway gives a backend 30 s. */
const PATIENCE_MS = 35_000;

export const api = createClient<paths>({
  fetch: (request) => fetch(request, { signal: AbortSignal.timeout(PATIENCE_MS) }),
});

/** Scripts cannot read the cookie, so the page remembers whether it has one. */
export const useLogin = create(
  persist<{ state: "in" | "out" | "ended" }>(() => ({ state: "out" }), { name: "agw.login" }),
);

let isRenewing = false;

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

/** A new password ends every login, but this page's goes on. */
export async function logInAfter(change: Promise<unknown>, password: string) {
  isRenewing = true;
  try {
    await change;
    await logIn(password);
  } finally {
    isRenewing = false;
  }
}

export async function logOut() {
  await answerOf(api.POST("/api/logout"));
  useLogin.setState({ state: "out" });
}

export function endLogin() {
  if (useLogin.getState().state === "in" && !isRenewing) useLogin.setState({ state: "ended" });
}
