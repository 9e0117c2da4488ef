import { Menu } from "lucide-react";
import { IconButton } from "../components/Button";
import { StateLabel } from "../components/StateLabel";
import { Tag } from "../components/Tag";
import { useGateway } from "../store/state";
import { useTexts } from "../texts";
import { SIDEBAR_ID } from "./drawer";
import styles from "./ViewHeader.module.css";

export function ViewHeader({ title, kind }: { title?: string; kind?: string }) {
  const texts = useTexts();
  const connection = useGateway(({ connection }) => connection);
  return (
    <header className={styles.header}>
      <title>{title ? `${title} · AGW` : "AGW"}</title>
      <IconButton icon={Menu} label={texts.rooms.menu} className={styles.menu} popoverTarget={SIDEBAR_ID} />
      {title && <h1>{title}</h1>}
      {kind && <Tag>{kind}</Tag>}
      <StateLabel role="status" state={connection}>
        {texts.connection[connection]}
      </StateLabel>
    </header>
  );
}
