import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import styles from "../chat/composer/Composer.module.css";
import { IconButton } from "../components/Button";
import { isSendKey } from "../components/keys";
import { Failure, Note } from "../components/Note";
import { useAction } from "../components/useAction";
import { useTexts } from "../texts";
import { useConsoleTexts } from "./texts";

interface Props {
  agent: string;
  /** Without the stream, the answer would go unseen. */
  isLive: boolean;
  onSend: (text: string) => Promise<unknown>;
  /** Given while it answers. */
  onStop?: () => Promise<unknown>;
}

export function PromptBox({ agent, isLive, onSend, onStop }: Props) {
  const { composer, chat } = useTexts();
  const texts = useConsoleTexts();
  const [text, setText] = useState("");
  const canSend = isLive && !onStop && text.trim() !== "";
  const stopping = useAction(async () => onStop?.());
  const sending = useAction(async () => {
    await onSend(text.trim().toWellFormed());
    setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
  });

  function onKeyDown(event: KeyboardEvent) {
    if (!isSendKey(event)) return;
    event.preventDefault();
    if (canSend) void sending.run();
  }

  return (
    <div className={styles.composer}>
      <Failure error={sending.error ?? stopping.error} />
      <div className={styles.box}>
        <textarea
          rows={1}
          // biome-ignore lint/a11y/noAutofocus: a session is opened to write in it, unless a keyboard would cover it.
          autoFocus={matchMedia("(pointer: fine)").matches}
          enterKeyHint="send"
          aria-label={composer.label}
          placeholder={texts.placeholder(agent)}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={onKeyDown}
        />
        {onStop ? (
          <IconButton icon={Square} label={chat.stop} look="outlined" onClick={stopping.run} />
        ) : (
          <IconButton
            icon={ArrowUp}
            label={composer.send}
            look="primary"
            disabled={!canSend}
            onClick={sending.run}
          />
        )}
      </div>
      <footer>
        {!isLive && <Note>{texts.connecting}</Note>}
        <span className={styles.keys}>{composer.keys}</span>
      </footer>
    </div>
  );
}
