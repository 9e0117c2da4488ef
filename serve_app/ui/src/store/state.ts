/** The one store of what the gateway has told the page, and of what the page has yet to tell it. */

import { create } from "zustand";
import type { Connection } from "../api/socket";
import type { Room, Status, Task } from "../api/types";
import type { Transcript } from "./transcript";

/** A message that was written here, until it shows in the transcript. */
export interface Outgoing {
  clientId: string;
  roomId: string;
  content: string;
  /** Known once the gateway has acknowledged it. */
  messageId?: number;
}

export interface Draft {
  text: string;
  refused?: { message: Outgoing; reason: string };
}

interface State {
  connection: Connection;
  status?: Status;
  rooms?: Room[];
  /** By task id. */
  taskStatus: Record<string, Task["status"]>;
  /** Of the room that is open. */
  transcript?: Transcript;
  outbox: Outgoing[];
  /** By room id. */
  drafts: Record<string, Draft>;
}

export const useGateway = create<State>(() => ({
  connection: "connecting",
  taskStatus: {},
  outbox: [],
  drafts: {},
}));

export function forgetEverything() {
  useGateway.setState(useGateway.getInitialState(), true);
}
