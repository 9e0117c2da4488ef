/** The files of a draft. Each is uploaded as soon as it is added. */

import { nanoid } from "nanoid";
import { endLogin } from "../api/client";
import type { StoredFile } from "../api/types";
import { currentTexts } from "../texts";
import { changeDraft, type Upload, useGateway } from "./state";

/** The gateway's limits. It hangs up on a larger file, and a browser then shows no reason. */
const LARGEST_FILE = 30_000_000;
const MOST_FILES = 20;

const running = new Map<string, XMLHttpRequest>();

export function attach(roomId: string, files: Iterable<File>) {
  const { composer } = currentTexts();
  for (const file of files) {
    const upload: Upload = { key: nanoid(), name: file.name, share: 0 };
    const isTooMany = (useGateway.getState().drafts[roomId]?.uploads.length ?? 0) >= MOST_FILES;
    if (isTooMany) upload.problem = composer.tooManyFiles(MOST_FILES);
    else if (file.size > LARGEST_FILE) upload.problem = composer.fileTooLarge(LARGEST_FILE / 1e6);
    changeDraft(roomId, ({ uploads }) => ({ uploads: [...uploads, upload] }));
    if (!upload.problem) send(roomId, upload.key, file);
  }
}

export function detach(roomId: string, key: string) {
  running.get(key)?.abort();
  changeDraft(roomId, ({ uploads }) => ({ uploads: uploads.filter((upload) => upload.key !== key) }));
}

/** With XMLHttpRequest, because `fetch` does not tell how far an upload has got. */
function send(roomId: string, key: string, file: File) {
  const note = (news: Partial<Upload>) =>
    changeDraft(roomId, ({ uploads }) => ({
      uploads: uploads.map((upload) => (upload.key === key ? { ...upload, ...news } : upload)),
    }));
  const request = new XMLHttpRequest();
  running.set(key, request);
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => note({ share: loaded / total });
  request.onloadend = () => {
    running.delete(key);
    if (request.status === 401) endLogin();
    if (request.status === 200) note({ stored: request.response as StoredFile });
    else note({ problem: request.response?.detail ?? currentTexts().composer.uploadFailed });
  };
  request.open("POST", `/api/files?${new URLSearchParams({ name: file.name })}`);
  request.send(file);
}
