/** The one store of what the gateway has told the page, and of what the page has yet to tell it. */

import { create } from "zustand";
import type { Connection } from "../api/socket";
import type { Question, Room, Status, StoredFile, Task } from "../api/types";
import type { Transcript } from "./transcript";

/** A message that was written here, until it shows in the transcript. */
export interface Outgoing {
  clientId: string;
  roomId: string;
  content: string;
  files: StoredFile[];
  /** Known once the gateway has acknowledged it. */
  messageId?: number;
}

export interface Upload {
  key: string;
  name: string;
  /** How much of it has been sent, from 0 to 1. */
  share: number;
  stored?: StoredFile;
  problem?: string;
}

export interface Draft {
  text: string;
  uploads: Upload[];
  refused?: { message: Outgoing; reason: string };
}

interface State {
  connection: Connection;
  status?: Status;
  rooms?: Room[];
  /** By task id. */
  tasks: Record<string, Task>;
  /** Those of all rooms that wait for a person. */
  questions: Question[];
  /** The rooms that were written in while another view was open. */
  unread: string[];
  /** Of the room that is open. */
  transcript?: Transcript;
  outbox: Outgoing[];
  /** By room id. */
  drafts: Record<string, Draft>;
}

export const useGateway = create<State>(() => ({
  connection: "connecting",
  tasks: {},
  questions: [],
  unread: [],
  outbox: [],
  drafts: {},
}));

export const NO_DRAFT: Draft = { text: "", uploads: [] };

export function changeDraft(roomId: string, change: (draft: Draft) => Partial<Draft>) {
  useGateway.setState(({ drafts }) => {
    const draft = drafts[roomId] ?? NO_DRAFT;
    return { drafts: { ...drafts, [roomId]: { ...draft, ...change(draft) } } };
  });
}

export function forgetEverything() {
  useGateway.setState(useGateway.getInitialState(), true);
}
