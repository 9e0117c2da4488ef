import { ArrowUp } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, useRef, useState } from "react";
import type { Room } from "../../api/types";
import { IconButton } from "../../components/Button";
import { isComposing, isSendKey } from "../../components/keys";
import { Note } from "../../components/Note";
import { isReady, sendDraft } from "../../store/outbox";
import { changeDraft, NO_DRAFT, useGateway } from "../../store/state";
import { attach } from "../../store/uploads";
import { useTexts } from "../../texts";
import { DictateButton } from "../../voice/DictateButton";
import { AttachButton } from "./AttachButton";
import styles from "./Composer.module.css";
import { idOf, SUGGESTIONS_ID, Suggestions } from "./Suggestions";
import type { Suggestion } from "./suggest";
import { Uploads } from "./Uploads";
import { useCompletion } from "./useCompletion";
import { useDroppedFiles } from "./useDroppedFiles";

export function Composer({ room }: { room: Room }) {
  const { composer } = useTexts();
  const draft = useGateway(({ drafts }) => drafts[room.id] ?? NO_DRAFT);
  const isOffline = useGateway(({ connection }) => connection === "offline");
  const isDropping = useDroppedFiles(room.id);
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const { suggestions, chosen, takeKey } = useCompletion(draft.text.slice(0, caret), complete);

  function edited({ value, selectionStart }: HTMLTextAreaElement) {
    changeDraft(room.id, () => ({ text: value, refused: undefined }));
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
    if (isComposing(event)) return;
    if (takeKey(event)) {
      event.preventDefault();
    } else if (isSendKey(event)) {
      event.preventDefault();
      send();
    }
  }

  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    // Office programs put a picture of the text beside it.
    if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    attach(room.id, files);
  }

  return (
    <div className={styles.composer}>
      {isOffline && <Note tone="waiting">{composer.offline}</Note>}
      {draft.refused && <Note tone="bad">{composer.refused(draft.refused.reason)}</Note>}
      {draft.uploads.length > 0 && <Uploads roomId={room.id} uploads={draft.uploads} />}
      <div className={styles.box} data-dropping={isDropping}>
        {chosen && <Suggestions suggestions={suggestions} chosen={chosen} onAccept={complete} />}
        <textarea
          id="composer"
          ref={field}
          rows={1}
          // biome-ignore lint/a11y/noAutofocus: a room is opened to write in it, unless a keyboard would cover it.
          autoFocus={matchMedia("(pointer: fine)").matches}
          enterKeyHint="send"
          aria-label={composer.label}
          aria-autocomplete="list"
          aria-controls={chosen && SUGGESTIONS_ID}
          aria-activedescendant={chosen && idOf(chosen)}
          placeholder={isDropping ? composer.drop : composer.placeholder}
          value={draft.text}
          onChange={({ target }) => edited(target)}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onBlur={() => setCaret(0)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <DictateButton
          key={room.id}
          text={draft.text}
          onText={(text) => changeDraft(room.id, () => ({ text }))}
        />
        <AttachButton roomId={room.id} />
        <IconButton
          icon={ArrowUp}
          label={composer.send}
          look="primary"
          disabled={!isReady(draft)}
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
