import type { Message } from "../api/types";

export function Attachments({ files }: Pick<Message, "files">) {
  return files.map(({ id, name }) => (
    <p key={id + name}>
      <a href={`/api/files/${id}?${new URLSearchParams({ name })}`}>📎 {name}</a>
    </p>
  ));
}
