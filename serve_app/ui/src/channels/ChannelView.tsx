import { Trash2 } from "lucide-react";
import { useLocation } from "wouter";
import type { Channel } from "../api/types";
import { LinkButton } from "../components/Button";
import { ConfirmButton } from "../components/ConfirmButton";
import { Loaded } from "../components/Loaded";
import { Page, Panel } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { channelPath } from "../paths";
import { useLiveStatus } from "../store/status";
import { useTexts } from "../texts";
import { ChannelForm } from "./ChannelForm";
import { ChannelHealth } from "./ChannelHealth";
import { deleteChannel } from "./calls";
import { useChannelTexts } from "./texts";

export function ChannelView({ name }: { name: string }) {
  const { views } = useTexts();
  const texts = useChannelTexts();
  const [, navigate] = useLocation();
  const status = useLiveStatus();
  const channel = status.data?.channels.find((each) => each.name === name);
  const remove = () => deleteChannel(name).then(() => navigate(channelPath(), { replace: true }));
  return (
    <Page
      title={name}
      parent={{ path: channelPath(), title: views.channels }}
      actions={
        channel && (
          <ConfirmButton
            icon={Trash2}
            label={texts.delete}
            warning={texts.deleteWarning(name)}
            onConfirm={remove}
          />
        )
      }
      narrow
    >
      <Loaded from={status}>{() => <Details channel={channel} />}</Loaded>
    </Page>
  );
}

function Details({ channel }: { channel?: Channel }) {
  const texts = useChannelTexts();
  if (!channel) {
    return (
      <Placeholder title={texts.missing}>
        <LinkButton to={channelPath()}>{texts.toList}</LinkButton>
      </Placeholder>
    );
  }
  return (
    <>
      <ChannelHealth channel={channel} />
      <Panel title={texts.settings}>
        <ChannelForm channel={channel} choose={(fields) => fields.filter(({ name }) => name !== "name")} />
      </Panel>
    </>
  );
}
