import { useState } from "react";
import { Loaded } from "../components/Loaded";
import { Note } from "../components/Note";
import { SchemaForm } from "../forms/SchemaForm";
import type { Values } from "../forms/values";
import { changeConfig, useConfig, useSections, valuesOf } from "./calls";
import { useSettingsTexts } from "./texts";

const NEED_A_RESTART = ["api.host", "api.port", ".dashboard"];
const NOT_A_FIELD = "password";

/** One section of config.json. With no name, the settings at its top. */
export function ConfigForm({ section = "" }: { section?: string }) {
  const texts = useSettingsTexts();
  const sections = useSections();
  const config = useConfig();
  const [remark, setRemark] = useState("");

  async function save(changes: Values) {
    setRemark("");
    const applied = await changeConfig(section, changes);
    await config.mutate(applied, { revalidate: false });
    const isOverridden = ([name, wanted]: [string, unknown]) =>
      wanted !== null &&
      String(wanted).trim().toLowerCase() !== String(valuesOf(applied, section)[name]).trim().toLowerCase();
    if (Object.entries(changes).some(isOverridden)) setRemark(texts.overridden);
    else if (Object.keys(changes).some((name) => NEED_A_RESTART.includes(`${section}.${name}`)))
      setRemark(texts.restart);
  }

  return (
    <Loaded from={sections}>
      {(all) => (
        <Loaded from={config}>
          {(values) => (
            <SchemaForm
              fields={
                all
                  .find((each) => each.section === section)
                  ?.fields.filter(({ name }) => name !== NOT_A_FIELD) ?? []
              }
              values={valuesOf(values, section)}
              wording={texts.fields[section] ?? {}}
              warning={section === "retention" ? texts.erases : undefined}
              onSubmit={save}
            >
              {remark && <Note tone="waiting">{remark}</Note>}
            </SchemaForm>
          )}
        </Loaded>
      )}
    </Loaded>
  );
}
