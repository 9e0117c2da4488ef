import type { Channel, FormField } from "../api/types";
import { Loaded } from "../components/Loaded";
import { SchemaForm } from "../forms/SchemaForm";
import { changeChannel, useChannelTypes } from "./calls";
import { useChannelTexts } from "./texts";

export function ChannelForm({
  channel,
  choose,
}: {
  channel: Channel;
  choose: (fields: FormField[]) => FormField[];
}) {
  const texts = useChannelTexts();
  return (
    <Loaded from={useChannelTypes()}>
      {(types) => (
        <SchemaForm
          fields={choose(types.find(({ type }) => type === channel.type)?.fields ?? [])}
          values={channel}
          wording={texts.fields}
          onSubmit={(changes) => changeChannel(channel.name, changes)}
        />
      )}
    </Loaded>
  );
}
