import { Plus } from "lucide-react";
import { LinkButton } from "../components/Button";
import { Loaded } from "../components/Loaded";
import { Note } from "../components/Note";
import { Page } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { newChannelPath } from "../paths";
import { useLiveStatus } from "../store/status";
import { useTexts } from "../texts";
import { ChannelTable } from "./ChannelTable";
import { useChannelTexts } from "./texts";

export function ChannelsView() {
  const { views } = useTexts();
  const texts = useChannelTexts();
  const status = useLiveStatus();
  const isEmpty = status.data?.channels.length === 0;
  const add = (
    <LinkButton to={newChannelPath()} look={isEmpty ? "primary" : "outlined"}>
      <Plus />
      {texts.add}
    </LinkButton>
  );
  return (
    <Page title={views.channels} actions={!isEmpty && add}>
      {isEmpty ? (
        <Placeholder title={texts.none}>
          <Note>{texts.noneHint}</Note>
          {add}
        </Placeholder>
      ) : (
        <Loaded from={status}>{({ channels }) => <ChannelTable channels={channels} />}</Loaded>
      )}
    </Page>
  );
}
