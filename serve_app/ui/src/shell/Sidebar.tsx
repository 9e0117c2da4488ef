import { LogOut } from "lucide-react";
import { logOut, useLogin } from "../api/client";
import { Avatar } from "../components/Avatar";
import { IconButton } from "../components/Button";
import { Failure } from "../components/Note";
import { Preferences } from "../components/Preferences";
import { useAction } from "../components/useAction";
import { forgetEverything, useGateway } from "../store/state";
import { useTexts } from "../texts";
import { AgentList } from "./AgentList";
import { SIDEBAR_ID } from "./drawer";
import { JumpButton } from "./Jump";
import { Navigation } from "./Navigation";
import { RoomList } from "./RoomList";
import { Row } from "./Section";
import styles from "./Sidebar.module.css";

export function Sidebar({ onJump }: { onJump: () => void }) {
  const texts = useTexts();
  const status = useGateway(({ status }) => status);
  const rooms = useGateway(({ rooms }) => rooms);
  const me = useLogin(({ me }) => me);
  const leaving = useAction(() => logOut().then(forgetEverything));
  return (
    <aside id={SIDEBAR_ID} popover="auto" className={styles.sidebar}>
      <div className={styles.brand}>
        <img src="/favicon.svg" alt="" width={22} height={22} />
        <bdi>{status?.name ?? "AGW"}</bdi>
        <JumpButton onClick={onJump} />
      </div>
      <div className={styles.lists}>
        {me.is_admin ? (
          <Navigation />
        ) : (
          <Row icon={<Avatar name={me.name} isAgent={false} small />} name={me.name} />
        )}
        {rooms && <RoomList rooms={rooms} />}
        {!!status?.agents.length && <AgentList agents={status.agents} />}
      </div>
      <footer className={styles.footer}>
        <Preferences />
        <IconButton
          icon={LogOut}
          label={texts.login.logOut}
          className={styles.logOut}
          onClick={leaving.run}
        />
        <Failure error={leaving.error} />
      </footer>
    </aside>
  );
}
