/** What was written here and is not stored yet survives a reload of the tab. */

import { type Draft, type Outgoing, useGateway } from "./state";

const KEY = "agw.unsent";

interface Unsent {
  drafts: Record<string, Draft>;
  outbox: Outgoing[];
}

export function keepUnsent() {
  useGateway.setState(JSON.parse(sessionStorage.getItem(KEY) ?? "{}") as Partial<Unsent>);
  // Each keystroke need not pay for this: a page is hidden before it goes.
  addEventListener("visibilitychange", save);
  addEventListener("pagehide", save);
}

function save() {
  const { drafts, outbox } = useGateway.getState();
  const settled = Object.entries(drafts).map(([roomId, draft]) => [roomId, withoutRunningUploads(draft)]);
  const unsent: Unsent = {
    drafts: Object.fromEntries(settled),
    outbox: outbox.filter(({ messageId }) => !messageId),
  };
  sessionStorage.removeItem(KEY); // If it does not fit, nothing older must come back.
  sessionStorage.setItem(KEY, JSON.stringify(unsent));
}

function withoutRunningUploads(draft: Draft): Draft {
  return { ...draft, uploads: draft.uploads.filter(({ stored }) => stored) };
}
