import { Undo2 } from "lucide-react";
import { useState } from "react";
import { answerOf, api } from "../api/client";
import type { FileChange, Listing } from "../api/types";
import { Button } from "../components/Button";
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
        <Button look="outlined" onClick={() => say(roomId, `/undo ${turn_id}`)}>
          <Undo2 />
          {changes.undo}
        </Button>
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
      {diff && <Diff text={diff} />}
    </>
  );
}

/** Neighbouring lines of one kind share an element, so that a long diff stays cheap. */
function Diff({ text }: { text: string }) {
  const hunks = text.slice(Math.max(0, text.search(/^@@/m)));
  return (
    <pre className={styles.diff}>
      {[...hunks.matchAll(/([^\n])[^\n]*\n?(?:\1[^\n]*\n?)*/g)].map((run) => (
        <span key={run.index} data-mark={run[1]}>
          {run[0]}
        </span>
      ))}
    </pre>
  );
}

async function fetchDiffs(turn_id: number) {
  return (await answerOf(api.GET("/api/turns/{turn_id}/changes", { params: { path: { turn_id } } }))).files;
}
