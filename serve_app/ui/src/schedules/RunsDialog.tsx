import { Link } from "wouter";
import { tracePath } from "../analytics/paths";
import { Button } from "../components/Button";
import { Dialog, DialogActions, DialogBody } from "../components/Dialog";
import { Loaded } from "../components/Loaded";
import { Moment } from "../components/Moment";
import { Failure, Note } from "../components/Note";
import { StateLabel } from "../components/StateLabel";
import { Table } from "../components/Table";
import { useAction } from "../components/useAction";
import { type Run, runNow, type Schedule, useRuns } from "./calls";
import { useScheduleTexts } from "./texts";

const LOOKS = { waiting: "working", delivered: "done", failed: "failed", no_answer: "paused" } as const;

export function RunsDialog({ schedule: { id }, onClose }: { schedule: Schedule; onClose: () => void }) {
  const texts = useScheduleTexts();
  const runs = useRuns(id);
  const running = useAction(() => runNow(id).then(() => runs.mutate()));
  return (
    <Dialog title={texts.named(id)} onClose={onClose}>
      <DialogBody>
        <Loaded from={runs}>
          {(rows) =>
            rows.length ? (
              <Table
                label={texts.runs}
                rows={rows.toReversed()}
                keyOf={(run) => run.id}
                columns={[
                  { title: texts.due, cell: ({ due_at }) => <Moment at={due_at} />, isMinor: true },
                  { title: texts.ran, cell: ({ ran_at }) => <Moment at={ran_at} /> },
                  {
                    title: texts.delivered,
                    cell: ({ delivered_at }) => (delivered_at ? <Moment at={delivered_at} /> : "–"),
                  },
                  { title: texts.outcome, cell: (run) => <Outcome run={run} /> },
                ]}
              />
            ) : (
              <Note>{texts.neverRan}</Note>
            )
          }
        </Loaded>
        <Failure error={running.error} />
      </DialogBody>
      <DialogActions>
        <Button look="outlined" aria-busy={running.busy} onClick={running.run}>
          {texts.runNow}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

/** It leads to the run's trace. */
export function Outcome({ run: { skipped, delivery, request_id } }: { run: Run }) {
  const texts = useScheduleTexts();
  if (!(delivery && request_id))
    return skipped && <StateLabel state="paused">{texts.skips[skipped]}</StateLabel>;
  return (
    <Link to={tracePath(request_id)}>
      <StateLabel state={LOOKS[delivery]}>{texts.deliveries[delivery]}</StateLabel>
    </Link>
  );
}
