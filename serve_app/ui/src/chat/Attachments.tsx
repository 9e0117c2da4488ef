import { FileText } from "lucide-react";
import type { StoredFile } from "../api/types";
import { useTexts } from "../texts";
import styles from "./Attachments.module.css";

/** Those that a browser shows although they are served as downloads. SVG, which can hold scripts, is not one. */
const PICTURE = /^image\/(png|jpeg|gif|webp|avif)$/;
const UNITS = ["byte", "kilobyte", "megabyte"];

const addressOf = ({ id, name }: StoredFile) => `/api/files/${id}?${new URLSearchParams({ name })}`;

export function Attachments({ files }: { files: StoredFile[] }) {
  const { locale } = useTexts();
  if (files.length === 0) return null;
  return (
    <div className={styles.files}>
      {files.map((file, index) => (
        <a key={index} href={addressOf(file)} download={file.name} className={styles.file}>
          {PICTURE.test(file.media_type) && <img src={addressOf(file)} alt="" loading="lazy" />}
          <span>
            <FileIcon />
            <bdi>{file.name}</bdi>
            <small>{sizeOf(file, locale)}</small>
          </span>
        </a>
      ))}
    </div>
  );
}

export function FileIcon({ file }: { file?: StoredFile }) {
  if (!file || !PICTURE.test(file.media_type)) return <FileText />;
  return <img src={addressOf(file)} alt="" className={styles.icon} />;
}

function sizeOf({ size }: StoredFile, locale: string) {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(size) / 3));
  const format = {
    style: "unit",
    unit: UNITS[power],
    unitDisplay: "narrow",
    maximumFractionDigits: 1,
  } as const;
  return (size / 1_000 ** power).toLocaleString(locale, format);
}
