import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "../components/Button";
import { stayInSync } from "../store/sync";
import { useTexts } from "../texts";
import { JumpDialog } from "./Jump";
import styles from "./Shell.module.css";
import { Sidebar } from "./Sidebar";

/** What surrounds every view once logged in. The socket lives as long as it does. */
export function Shell({ children }: { children: ReactNode }) {
  const texts = useTexts();
  const view = useRef<HTMLElement>(null);
  const [isJumping, setIsJumping] = useState(false);
  useEffect(stayInSync, []);
  return (
    <div className={styles.shell}>
      <Button look="primary" className={styles.skip} onClick={() => view.current?.focus()}>
        {texts.views.skip}
      </Button>
      <Sidebar onJump={() => setIsJumping(true)} />
      <main ref={view} tabIndex={-1} className={styles.view}>
        {children}
      </main>
      {isJumping && <JumpDialog onClose={() => setIsJumping(false)} />}
    </div>
  );
}
