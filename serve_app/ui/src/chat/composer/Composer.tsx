import { ArrowUp } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { Room } from "../../api/types";
import { IconButton } from "../../components/Button";
import { Note } from "../../components/Note";
import { sendDraft, setDraft } from "../../store/outbox";
import { type Draft, useGateway } from "../../store/state";
import { useTexts } from "../../texts";
import styles from "./Composer.module.css";
import { idOf, SUGGESTIONS_ID, Suggestions } from "./Suggestions";
import type { Suggestion } from "./suggest";
import { useCompletion } from "./useCompletion";

const NO_DRAFT: Draft = { text: "" };
/** Safari ends a composition before the key that ended it arrives, and marks that key so. */
const INPUT_METHOD_KEY = 229;

export function Composer({ room }: { room: Room }) {
  const { composer } = useTexts();
  const draft = useGateway(({ drafts }) => drafts[room.id] ?? NO_DRAFT);
  const isOffline = useGateway(({ connection }) => connection === "offline");
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const { suggestions, chosen, takeKey } = useCompletion(draft.text.slice(0, caret), complete);

  function edited({ value, selectionStart }: HTMLTextAreaElement) {
    setDraft(room.id, { text: value });
    setCaret(selectionStart);
  }

  function complete({ word, start }: Suggestion) {
    if (!field.current) return;
    field.current.setRangeText(`${word} `, start, caret, "end");
    edited(field.current);
  }

  function send() {
    sendDraft(room.id, draft);
    field.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.keyCode === INPUT_METHOD_KEY) return;
    if (takeKey(event)) {
      event.preventDefault();
    } else if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      send();
    }
  }

  return (
    <div className={styles.composer}>
      {isOffline && <Note tone="waiting">{composer.offline}</Note>}
      {draft.refused && <Note tone="bad">{composer.refused(draft.refused.reason)}</Note>}
      <div className={styles.box}>
        {chosen && <Suggestions suggestions={suggestions} chosen={chosen} onAccept={complete} />}
        <textarea
          ref={field}
          rows={1}
          // biome-ignore lint/a11y/noAutofocus: a room is opened to write in it, unless a keyboard would cover it.
          autoFocus={matchMedia("(pointer: fine)").matches}
          enterKeyHint="send"
          aria-label={composer.label}
          aria-autocomplete="list"
          aria-controls={chosen && SUGGESTIONS_ID}
          aria-activedescendant={chosen && idOf(chosen)}
          placeholder={composer.placeholder}
          value={draft.text}
          onChange={({ target }) => edited(target)}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onBlur={() => setCaret(0)}
          onKeyDown={onKeyDown}
        />
        <IconButton
          icon={ArrowUp}
          label={composer.send}
          look="primary"
          disabled={!draft.text.trim()}
          onClick={send}
        />
      </div>
      <footer>
        {(room.kind === "chat" || room.kind === "topic") && <Note>{composer.shared}</Note>}
        <span className={styles.keys}>{composer.keys}</span>
      </footer>
    </div>
  );
}
