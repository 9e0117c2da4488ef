import { useId, useState } from "react";
import { answerOf, api } from "../api/client";
import type { Task } from "../api/types";
import { Button } from "../components/Button";
import { ConfirmButton } from "../components/ConfirmButton";
import { Failure, Note } from "../components/Note";
import { Inline, Panel } from "../components/Page";
import { Table } from "../components/Table";
import { useAction } from "../components/useAction";
import { FieldRow, FieldRows } from "../forms/FieldRow";
import { restoreTask, useDeletedTasks } from "../store/tasks";
import { daysOf, type Period, PeriodSelect, RoomSelect, Select } from "./Select";
import { useAnalyticsTexts } from "./texts";

type Texts = ReturnType<typeof useAnalyticsTexts>["archive"];

export function Archive() {
  return (
    <>
      <Export />
      <DeletedTasks />
    </>
  );
}

function Export() {
  const { archive: texts, ...common } = useAnalyticsTexts();
  const id = useId();
  const [view, setView] = useState<keyof Texts["views"]>("messages");
  const [format, setFormat] = useState<keyof Texts["formats"]>("csv");
  const [room, setRoom] = useState("");
  const [period, setPeriod] = useState<Period>("all");
  const isTranscript = format === "md";
  const shown = { view: isTranscript ? "messages" : view, room: room || (isTranscript ? "default" : "") };

  const exporting = useAction(async () => {
    const query = { view: [shown.view], format, task_id: shown.room || undefined, days: daysOf(period) };
    const [file] = await answerOf(api.POST("/api/exports", { params: { query } }));
    Object.assign(document.createElement("a"), { href: `/api/exports/${file?.id}`, download: "" }).click();
  });

  return (
    <Panel title={texts.export}>
      <FieldRows>
        <FieldRow id={`${id}format`} label={texts.format} help={texts.formatHints[format]}>
          <Select id={`${id}format`} options={texts.formats} value={format} onChange={setFormat} />
        </FieldRow>
        <FieldRow id={`${id}view`} label={texts.view}>
          <Select
            id={`${id}view`}
            options={texts.views}
            value={shown.view}
            disabled={isTranscript}
            onChange={setView}
          />
        </FieldRow>
        <FieldRow id={`${id}room`} label={common.room}>
          <RoomSelect
            id={`${id}room`}
            none={isTranscript ? undefined : common.allRooms}
            value={shown.room}
            onChange={setRoom}
          />
        </FieldRow>
        <FieldRow id={`${id}period`} label={common.period}>
          <PeriodSelect id={`${id}period`} value={period} onChange={setPeriod} />
        </FieldRow>
      </FieldRows>
      <Inline>
        <Button look="primary" aria-busy={exporting.busy} onClick={exporting.run}>
          {exporting.busy ? texts.preparing : texts.download}
        </Button>
        <Note>{texts.hint}</Note>
      </Inline>
      <Failure error={exporting.error} />
    </Panel>
  );
}

function DeletedTasks() {
  const { archive: texts } = useAnalyticsTexts();
  const { data: tasks = [], mutate } = useDeletedTasks();
  const restoring = useAction(restoreTask);

  async function purge({ id: task_id }: Task) {
    await answerOf(api.POST("/api/tasks/{task_id}/purge", { params: { path: { task_id } } }));
    await mutate();
  }

  const actionsOn = (task: Task) => (
    <>
      <Button onClick={() => restoring.run(task.id)}>{texts.restore}</Button>{" "}
      <ConfirmButton
        label={texts.purge}
        warning={texts.purgeWarning(task.name)}
        onConfirm={() => purge(task)}
      />
    </>
  );
  if (!tasks.length) return null;
  return (
    <Panel title={texts.deleted}>
      <Table
        label={texts.deleted}
        rows={tasks.toReversed()}
        keyOf={({ id }) => id}
        columns={[
          { title: texts.task, cell: ({ name }) => name },
          { title: texts.actions, cell: actionsOn, isNumber: true },
        ]}
      />
      <Failure error={restoring.error} />
    </Panel>
  );
}
