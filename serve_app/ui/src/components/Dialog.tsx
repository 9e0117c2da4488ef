import { X } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useId, useRef } from "react";
import { useTexts } from "../texts";
import { IconButton } from "./Button";
import styles from "./Dialog.module.css";

interface Props {
  title: ReactNode;
  /** What stands before and after the title. */
  icon?: ReactNode;
  remark?: ReactNode;
  small?: boolean;
  ref?: RefObject<HTMLDialogElement | null>;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The focus starts on what is marked `data-first`. */
export function Dialog({ title, icon, remark, small, ref, onClose, children }: Props) {
  const texts = useTexts();
  const own = useRef<HTMLDialogElement>(null);
  const dialog = ref ?? own;
  const titleId = useId();

  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    (dialog.current?.querySelector<HTMLElement>("[data-first]") ?? dialog.current)?.focus();
    // The browser gives the focus back only if the dialog is closed before it is removed.
    return () => void (document.activeElement === document.body && opener?.focus());
  }, [dialog]);

  return (
    <dialog
      ref={dialog}
      tabIndex={-1}
      closedby="any"
      aria-labelledby={titleId}
      className={styles.dialog}
      data-small={small}
      onClose={({ target, currentTarget }) => target === currentTarget && onClose()}
    >
      <header>
        {icon}
        <h2 id={titleId}>{title}</h2>
        {remark}
        <IconButton icon={X} label={texts.close} onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}

export function DialogBody({ children }: { children: ReactNode }) {
  return <div className={styles.body}>{children}</div>;
}

export function DialogActions({ children }: { children: ReactNode }) {
  return <footer className={styles.actions}>{children}</footer>;
}
