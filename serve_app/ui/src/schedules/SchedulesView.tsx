import { History, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useRoomNames } from "../analytics/Select";
import { Button, IconButton } from "../components/Button";
import { ConfirmButton } from "../components/ConfirmButton";
import { Loaded } from "../components/Loaded";
import { Failure, Note } from "../components/Note";
import { Page } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { Switch } from "../components/Switch";
import { type Column, Table } from "../components/Table";
import { useAction } from "../components/useAction";
import { useTexts } from "../texts";
import { changeSchedule, removeSchedule, type Schedule, useSchedules } from "./calls";
import { Outcome, RunsDialog } from "./RunsDialog";
import { ScheduleDialog } from "./ScheduleDialog";
import styles from "./Schedules.module.css";
import { useScheduleTexts } from "./texts";
import { ZonedTime } from "./ZonedTime";

type Open = { dialog: "form"; schedule?: Schedule } | { dialog: "runs"; schedule: Schedule };

export function SchedulesView() {
  const { views } = useTexts();
  const texts = useScheduleTexts();
  const schedules = useSchedules();
  const [open, setOpen] = useState<Open>();

  function close() {
    setOpen(undefined);
    void schedules.mutate();
  }

  const add = (
    <Button look="primary" aria-haspopup="dialog" onClick={() => setOpen({ dialog: "form" })}>
      {texts.add}
    </Button>
  );
  return (
    <Page title={views.schedules} actions={add}>
      <Loaded from={schedules}>
        {(rows) =>
          rows.length ? (
            <ScheduleTable rows={rows} onOpen={setOpen} onChanged={() => schedules.mutate()} />
          ) : (
            <Placeholder title={texts.none}>
              <Note>{texts.noneHint}</Note>
            </Placeholder>
          )
        }
      </Loaded>
      {open?.dialog === "form" && <ScheduleDialog schedule={open.schedule} onClose={close} />}
      {open?.dialog === "runs" && <RunsDialog schedule={open.schedule} onClose={close} />}
    </Page>
  );
}

interface TableProps {
  rows: Schedule[];
  onOpen: (open: Open) => void;
  onChanged: () => Promise<unknown>;
}

function ScheduleTable({ rows, onOpen, onChanged }: TableProps) {
  const { views } = useTexts();
  const texts = useScheduleTexts();
  const roomNames = useRoomNames();
  const switching = useAction((id: number, enabled: boolean) =>
    changeSchedule(id, { enabled }).then(onChanged),
  );
  const columns: Column<Schedule>[] = [
    {
      title: texts.on,
      cell: ({ id, state }) => (
        <Switch
          aria-label={texts.named(id)}
          checked={state === "active"}
          disabled={state === "done"}
          onChange={(enabled) => switching.run(id, enabled)}
        />
      ),
    },
    {
      title: texts.message,
      cell: ({ id, content, when, task_id, creator }) => (
        <div className={styles.summary}>
          <p>{content}</p>
          <small>{[`#${id}`, when, roomNames[task_id], creator].join(" · ")}</small>
        </div>
      ),
    },
    {
      title: texts.next,
      cell: ({ next_at, time_zone, state }) =>
        next_at ? <ZonedTime at={next_at} zone={time_zone} /> : texts[state === "done" ? "done" : "paused"],
      isMinor: true,
    },
    {
      title: texts.lastRun,
      cell: ({ last_run }) => (last_run ? <Outcome run={last_run} /> : "–"),
      isMinor: true,
    },
    {
      title: texts.actions,
      isNumber: true,
      cell: (schedule) => (
        <>
          <IconButton
            icon={History}
            label={texts.runs}
            onClick={() => onOpen({ dialog: "runs", schedule })}
          />
          <IconButton icon={Pencil} label={texts.edit} onClick={() => onOpen({ dialog: "form", schedule })} />
          <ConfirmButton
            icon={Trash2}
            label={texts.remove}
            warning={texts.removeWarning}
            onConfirm={() => removeSchedule(schedule.id).then(onChanged)}
          />
        </>
      ),
    },
  ];
  return (
    <>
      <Table label={views.schedules} rows={rows.toReversed()} keyOf={({ id }) => id} columns={columns} />
      <Failure error={switching.error} />
    </>
  );
}
