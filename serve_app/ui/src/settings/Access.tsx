import type { FormField } from "../api/types";
import { ChannelForm } from "../channels/ChannelForm";
import { Pairing } from "../channels/Pairing";
import { Note } from "../components/Note";
import { Panel } from "../components/Page";
import { useLiveStatus } from "../store/status";
import { ConfigForm } from "./ConfigForm";
import { MemberLogins } from "./MemberLogins";
import { PasswordForm } from "./PasswordForm";
import { Tokens } from "./Tokens";
import { useSettingsTexts } from "./texts";

const admitting = (fields: FormField[]) =>
  fields
    .filter(({ name }) => name === "owners" || name === "allowed_chats")
    .map((field) => ({ ...field, advanced: false }));

/** Who may use the page, the API and each channel. */
export function Access() {
  const { access } = useSettingsTexts();
  const channels = useLiveStatus().data?.channels;
  return (
    <>
      <Panel title={access.password}>
        <PasswordForm />
      </Panel>
      <Panel title={access.logins}>
        <ConfigForm section="admin" />
      </Panel>
      <MemberLogins />
      <Tokens />
      {channels?.map((channel) => (
        <Panel key={channel.name} title={access.channel(channel.name)}>
          <Note>{access.channelHint}</Note>
          <Pairing channel={channel} />
          <ChannelForm channel={channel} choose={admitting} />
        </Panel>
      ))}
    </>
  );
}
