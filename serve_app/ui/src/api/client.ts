/** The HTTP API, and the login that it needs. */

import createClient from "openapi-fetch";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Problem, paths, Schemas } from "./types";

/** The gateway gives a backend 30 s. */
const PATIENCE_MS = 35_000;

export const api = createClient<paths>({
  fetch: (request) => fetch(request, { signal: AbortSignal.timeout(PATIENCE_MS) }),
});

interface Login {
  state: "in" | "out" | "ended";
  me: Schemas["Me"];
}

/** Scripts cannot read the cookie, so the page remembers whether it has one. */
export const useLogin = create(
  persist<Login>(() => ({ state: "out", me: { id: "admin", name: "admin", is_admin: true } }), {
    name: "agw.login",
  }),
);

/** Anybody else is a member, who has the chat and its boards. */
export const useIsAdmin = () => useLogin(({ me }) => me.is_admin);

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

export async function logIn(given: Partial<Schemas["Login"]>) {
  await answerOf(api.POST("/api/login", { body: { password: "", code: "", ...given } }));
  await loadMe();
  useLogin.setState({ state: "in" });
}

/** Another tab may have logged in as somebody else. */
export async function loadMe() {
  useLogin.setState({ me: await answerOf(api.GET("/api/me")) });
}

/** A new password ends every login, but this page's goes on. */
export async function logInAfter(change: Promise<unknown>, password: string) {
  isRenewing = true;
  try {
    await change;
    await logIn({ password });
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
