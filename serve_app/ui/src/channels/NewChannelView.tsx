import { nanoid } from "nanoid";
import { useState } from "react";
import { Redirect, useLocation } from "wouter";
import type { ChannelType } from "../api/types";
import { Choices } from "../components/Choices";
import { Loaded } from "../components/Loaded";
import { Note } from "../components/Note";
import { Page, Panel } from "../components/Page";
import { SchemaForm } from "../forms/SchemaForm";
import type { Values } from "../forms/values";
import { channelPath, newChannelPath } from "../paths";
import { useTexts } from "../texts";
import { addChannel, beginScan, useChannelTypes } from "./calls";
import { ScanDialog } from "./ScanDialog";
import { useChannelTexts } from "./texts";

export function NewChannelView({ type }: { type?: string }) {
  const { views } = useTexts();
  const texts = useChannelTexts();
  return (
    <Page title={texts.add} parent={{ path: channelPath(), title: views.channels }} narrow>
      <Loaded from={useChannelTypes()}>
        {(types) => {
          const chosen = types.find((each) => each.type === type);
          if (!chosen) return <TypeChoice types={types} />;
          return (
            <>
              {chosen.scans && <ByScan {...chosen} />}
              <ByHand {...chosen} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

function TypeChoice({ types }: { types: ChannelType[] }) {
  const texts = useChannelTexts();
  if (types.length === 1) return <Redirect to={newChannelPath(types[0]?.type)} replace />;
  return (
    <Panel title={texts.chooseType}>
      <Choices
        choices={types.map(({ type }) => ({ path: newChannelPath(type), title: type, ...texts.types[type] }))}
      />
    </Panel>
  );
}

function ByScan({ type, fields }: ChannelType) {
  const texts = useChannelTexts();
  const [scan, setScan] = useState<{ name: string; attempt: string }>();
  // The scan gives the rest of what is required.
  const asked = fields
    .filter(({ name, required }) => name === "name" || !required)
    .map((field) => ({ ...field, advanced: field.name !== "name" }));

  async function begin(given: Values) {
    const settings = { type, name: type, ...given };
    await beginScan(settings);
    setScan({ name: settings.name.trim(), attempt: nanoid() });
  }

  return (
    <Panel title={texts.scan.title}>
      <Note>{texts.scan.hint}</Note>
      <SchemaForm
        fields={asked}
        values={{ name: type }}
        wording={texts.fields}
        verb={texts.scan.begin}
        onSubmit={begin}
      />
      {scan && <ScanDialog {...scan} onClose={() => setScan(undefined)} />}
    </Panel>
  );
}

function ByHand({ type, fields }: ChannelType) {
  const texts = useChannelTexts();
  const [, navigate] = useLocation();

  async function add(given: Values) {
    const { name } = await addChannel({ type, name: type, ...given });
    navigate(channelPath(name), { replace: true });
  }

  return (
    <Panel title={texts.byHand}>
      <SchemaForm
        fields={fields}
        values={{ name: type }}
        wording={texts.fields}
        verb={texts.add}
        onSubmit={add}
      />
    </Panel>
  );
}
