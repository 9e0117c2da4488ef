import { useState } from "react";
import { answerOf, api } from "../api/client";
import type { FileChange, Listing } from "../api/types";
import { Button } from "../components/Button";
import { Code } from "../components/Code";
import { ConfirmButton } from "../components/ConfirmButton";
import { Failure, Note } from "../components/Note";
import { Tag } from "../components/Tag";
import { useAction } from "../components/useAction";
import { say } from "../store/outbox";
import { useTexts } from "../texts";
import styles from "./Guardian.module.css";

type File = FileChange & { diff?: string | null };

export function ChangedFiles({ roomId, listing }: { roomId: string; listing: Listing }) {
  const { changes } = useTexts();
  const { turn_id, total, overlapped } = listing;
  const [withDiffs, setWithDiffs] = useState<File[]>();
  const toggle = useAction(async () => setWithDiffs(withDiffs ? undefined : await fetchDiffs(turn_id)));
  const files = withDiffs ?? listing.files;
  return (
    <section aria-label={changes.title} className={styles.changes}>
      {files.map((file, index) => (
        <ChangedFile key={index} file={file} />
      ))}
      {total > files.length && <Note>{changes.more(total - files.length)}</Note>}
      {overlapped && <Note tone="waiting">{changes.overlapped}</Note>}
      <div className={styles.buttons}>
        <Button look="outlined" aria-busy={toggle.busy} aria-expanded={!!withDiffs} onClick={toggle.run}>
          {withDiffs ? changes.hideDiffs : changes.showDiffs}
        </Button>
        <ConfirmButton
          label={changes.undo}
          warning={changes.undoWarning(total)}
          onConfirm={async () => say(roomId, `/undo ${turn_id}`)}
        />
        <Failure error={toggle.error} />
      </div>
    </section>
  );
}

function ChangedFile({ file: { path, kind, outside, diff } }: { file: File }) {
  const { changes } = useTexts();
  return (
    <>
      <p className={styles.file}>
        <code>{path}</code>
        <Tag>{changes.kinds[kind]}</Tag>
        {outside && <Tag>{changes.outside}</Tag>}
      </p>
      {diff && <Code text={diff.slice(Math.max(0, diff.search(/^@@/m)))} language="diff" />}
    </>
  );
}

async function fetchDiffs(turn_id: number) {
  return (await answerOf(api.GET("/api/turns/{turn_id}/changes", { params: { path: { turn_id } } }))).files;
}
