import { useId, useState } from "react";
import { RoomSelect } from "../analytics/Select";
import { Button } from "../components/Button";
import { Dialog, DialogActions, DialogBody } from "../components/Dialog";
import { Form } from "../components/Form";
import { Failure, Note } from "../components/Note";
import { Inline } from "../components/Page";
import { useAction } from "../components/useAction";
import { useSettled } from "../components/useSettled";
import { useTexts } from "../texts";
import { addSchedule, changeSchedule, type Fields, type Schedule, usePreview } from "./calls";
import styles from "./Schedules.module.css";
import { useScheduleTexts } from "./texts";
import { ZonedTime } from "./ZonedTime";

const BLANK: Fields = { content: "", when: "", task_id: "default", time_zone: "" };

/** With no schedule, it makes one. */
export function ScheduleDialog({ schedule, onClose }: { schedule?: Schedule; onClose: () => void }) {
  const { cancel, save } = useTexts();
  const texts = useScheduleTexts();
  const id = useId();
  const [fields, setFields] = useState<Fields>(schedule ?? BLANK);
  const { content, when, task_id, time_zone } = fields;
  const typed = (name: keyof Fields) => ({
    value: fields[name],
    onChange: ({ target }: { target: { value: string } }) => setFields({ ...fields, [name]: target.value }),
  });
  const saving = useAction(async () => {
    await (schedule ? changeSchedule(schedule.id, { content, when, time_zone }) : addSchedule(fields));
    onClose();
  });
  const isRetimed = when !== schedule?.when || time_zone !== schedule.time_zone;

  return (
    <Dialog title={schedule ? texts.named(schedule.id) : texts.add} onClose={onClose}>
      <Form className={styles.form} onSubmit={saving.run}>
        <DialogBody>
          <label>
            {texts.message}
            <textarea data-first required rows={3} placeholder={texts.messageExample} {...typed("content")} />
          </label>
          {schedule && schedule.creator !== "admin" && (
            <Note tone="waiting">{texts.takesOver(schedule.creator)}</Note>
          )}
          <label>
            {texts.when}
            <input required autoComplete="off" {...typed("when")} />
          </label>
          <Inline>
            {texts.examples.map((example) => (
              <Button key={example} look="outlined" onClick={() => setFields({ ...fields, when: example })}>
                {example}
              </Button>
            ))}
          </Inline>
          <div className={styles.pair}>
            <label htmlFor={`${id}room`}>
              {texts.room}
              <RoomSelect
                id={`${id}room`}
                value={task_id}
                disabled={!!schedule}
                onChange={(task_id) => setFields({ ...fields, task_id })}
              />
            </label>
            <label>
              {texts.zone}
              <input list={`${id}zones`} placeholder={texts.gatewayZone} {...typed("time_zone")} />
            </label>
            <datalist id={`${id}zones`}>
              {Intl.supportedValuesOf("timeZone").map((zone) => (
                <option key={zone} value={zone} />
              ))}
            </datalist>
          </div>
          {isRetimed && <Preview when={when} zone={time_zone} />}
          <Failure error={saving.error} />
        </DialogBody>
        <DialogActions>
          <Button look="outlined" onClick={onClose}>
            {cancel}
          </Button>
          <Button type="submit" look="primary" aria-busy={saving.busy}>
            {save}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

/** How the gateway understands it. */
function Preview({ when, zone }: { when: string; zone: string }) {
  const texts = useScheduleTexts();
  const { data, error } = usePreview(useSettled(when), useSettled(zone));

  return (
    <output className={styles.preview}>
      {error && texts.notUnderstood}
      {data && (data.times.length > 1 ? texts.firstRuns : texts.onlyRun)}
      {data?.times.map((at) => (
        <ZonedTime key={at} at={at} zone={data.time_zone} />
      ))}
    </output>
  );
}
