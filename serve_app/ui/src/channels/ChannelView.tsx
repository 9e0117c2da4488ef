import { ItemPage } from "../components/ItemPage";
import { Panel } from "../components/Page";
import { channelPath } from "../paths";
import { useTexts } from "../texts";
import { ChannelForm } from "./ChannelForm";
import { ChannelHealth } from "./ChannelHealth";
import { deleteChannel } from "./calls";
import { useChannelTexts } from "./texts";

export function ChannelView({ name }: { name: string }) {
  const { views } = useTexts();
  const texts = useChannelTexts();
  return (
    <ItemPage
      name={name}
      itemsIn={({ channels }) => channels}
      list={{ path: channelPath(), title: views.channels }}
      texts={texts}
      onDelete={deleteChannel}
    >
      {(channel) => (
        <>
          <ChannelHealth channel={channel} />
          <Panel title={texts.settings}>
            <ChannelForm
              channel={channel}
              choose={(fields) => fields.filter(({ name }) => name !== "name")}
            />
          </Panel>
        </>
      )}
    </ItemPage>
  );
}
