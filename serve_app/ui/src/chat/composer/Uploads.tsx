import { X } from "lucide-react";
import { IconButton } from "../../components/Button";
import { Note } from "../../components/Note";
import type { Upload } from "../../store/state";
import { detach } from "../../store/uploads";
import { useTexts } from "../../texts";
import { FileIcon } from "../Attachments";
import styles from "./Uploads.module.css";

export function Uploads({ roomId, uploads }: { roomId: string; uploads: Upload[] }) {
  const { composer } = useTexts();
  return (
    <ul aria-label={composer.files} className={styles.uploads}>
      {uploads.map(({ key, name, share, stored, problem }) => (
        <li key={key}>
          <FileIcon file={stored} />
          <bdi>{name}</bdi>
          {problem && <Note tone="bad">{problem}</Note>}
          {!problem && !stored && <progress aria-label={composer.uploading(name)} value={share} />}
          <IconButton icon={X} label={composer.detach(name)} onClick={() => detach(roomId, key)} />
        </li>
      ))}
    </ul>
  );
}
