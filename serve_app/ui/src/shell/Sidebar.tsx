import { LogOut } from "lucide-react";
import { logOut } from "../api/client";
import { IconButton } from "../components/Button";
import { Failure } from "../components/Note";
import { Preferences } from "../components/Preferences";
import { useAction } from "../components/useAction";
import { forgetEverything, useGateway } from "../store/state";
import { useTexts } from "../texts";
import { AgentList } from "./AgentList";
import { ChannelList } from "./ChannelList";
import { SIDEBAR_ID } from "./drawer";
import { RoomList } from "./RoomList";
import styles from "./Sidebar.module.css";

export function Sidebar() {
  const texts = useTexts();
  const status = useGateway(({ status }) => status);
  const rooms = useGateway(({ rooms }) => rooms);
  const leaving = useAction(() => logOut().then(forgetEverything));
  return (
    <aside id={SIDEBAR_ID} popover="auto" className={styles.sidebar}>
      <div className={styles.brand}>
        <img src="/favicon.svg" alt="" width={22} height={22} />
        {status?.name ?? "AGW"}
      </div>
      <div className={styles.lists}>
        {rooms && <RoomList rooms={rooms} />}
        {status && <AgentList agents={status.agents} />}
        {status && <ChannelList channels={status.channels} />}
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
