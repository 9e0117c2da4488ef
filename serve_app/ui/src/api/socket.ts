/** Keeps one socket open to the gateway. */

import { loadMe } from "./client";
import type { ClientFrame, ServerFrame } from "./types";

const PING_MS = 15_000;
const RETRY_MS = 500;
const LONGEST_RETRY_MS = 3_000;
const TRIES_UNTIL_OFFLINE = 3;

export type Connection = "running" | "connecting" | "offline";

interface Listener {
  /** Frames wait until this is done, so that what it fetches cannot overwrite what they tell. */
  onOpen(): Promise<void>;
  onFrame(frame: ServerFrame): void;
  onConnection(connection: Connection): void;
}

let socket: WebSocket | undefined;

/** While no socket is open, the frame is dropped. */
export function send(frame: ClientFrame) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
}

export async function stayConnected(listener: Listener, stop: AbortSignal) {
  for (let tries = 0; !stop.aborted; tries++) {
    listener.onConnection(tries < TRIES_UNTIL_OFFLINE ? "connecting" : "offline");
    await new Promise((resume) => setTimeout(resume, Math.min(tries * RETRY_MS, LONGEST_RETRY_MS)));
    if ((await isAdmitted()) && !stop.aborted && (await listenUntilClosed(listener, stop))) tries = 0;
  }
}

/** A browser hides why a socket was refused, so an ended login would look like a gateway that is down. */
function isAdmitted() {
  return loadMe().then(
    () => true,
    () => false,
  );
}

/** Tells whether the socket ever ran. */
function listenUntilClosed(listener: Listener, stop: AbortSignal) {
  const opened = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket = opened;

  return new Promise<boolean>((resolve) => {
    let state: "opening" | "running" | "closed" = "opening";
    let ready = Promise.resolve();
    let heard = true;

    // After a sleep or a change of network, a socket can be dead without ever closing.
    const heartbeat = setInterval(() => {
      if (!heard) return close();
      heard = false;
      send({ type: "ping" });
    }, PING_MS);

    function run() {
      if (state === "closed") return;
      state = "running";
      listener.onConnection("running");
    }

    function close() {
      resolve(state === "running");
      state = "closed";
      clearInterval(heartbeat);
      stop.removeEventListener("abort", close);
      opened.close();
    }

    stop.addEventListener("abort", close);
    opened.onopen = () => {
      ready = listener.onOpen().then(run, close);
    };
    opened.onmessage = async ({ data }) => {
      heard = true;
      await ready;
      if (state === "running") listener.onFrame(JSON.parse(data));
    };
    opened.onclose = close;
  });
}
