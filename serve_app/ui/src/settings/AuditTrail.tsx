import useSWRInfinite from "swr/infinite";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button } from "../components/Button";
import { Loaded } from "../components/Loaded";
import { Moment } from "../components/Moment";
import { Note } from "../components/Note";
import { Panel } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { Table } from "../components/Table";
import styles from "./AuditTrail.module.css";
import { useSettingsTexts } from "./texts";

type Entry = Schemas["AuditOut"];

const PAGE_SIZE = 100;

export function AuditTrail() {
  const { audit } = useSettingsTexts();
  const trail = useSWRInfinite(
    (_, newer: Entry[] | null) => ({ audit: { limit: PAGE_SIZE, before: newer?.[0]?.id } }),
    ({ audit: query }) => answerOf(api.GET("/api/audit", { params: { query } })),
  );
  return (
    <Loaded from={trail}>
      {(pages) =>
        pages[0]?.length ? (
          <Panel title={audit.title}>
            <Entries entries={pages.flatMap((page) => page.toReversed())} />
            {pages.at(-1)?.length === PAGE_SIZE && (
              <Button look="outlined" onClick={() => trail.setSize(pages.length + 1)}>
                {audit.older}
              </Button>
            )}
          </Panel>
        ) : (
          <Placeholder title={audit.none}>
            <Note>{audit.noneHint}</Note>
          </Placeholder>
        )
      }
    </Loaded>
  );
}

function Entries({ entries }: { entries: Entry[] }) {
  const { audit } = useSettingsTexts();
  return (
    <Table
      label={audit.title}
      rows={entries}
      keyOf={({ id }) => id}
      columns={[
        { title: audit.when, cell: ({ created_at }) => <Moment at={created_at} /> },
        { title: audit.agent, cell: ({ agent }) => agent, isMinor: true },
        {
          title: audit.what,
          cell: ({ what, why }) => (
            <code className={styles.what} title={why}>
              {what}
            </code>
          ),
        },
        {
          title: audit.outcome,
          cell: ({ kind, outcome }) => `${audit.kinds[kind]} · ${audit.outcomes[outcome] ?? outcome}`,
        },
        { title: audit.who, cell: ({ who }) => who, isMinor: true },
      ]}
    />
  );
}
