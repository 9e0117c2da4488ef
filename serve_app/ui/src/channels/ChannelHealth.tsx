import type { Channel } from "../api/types";
import { Button } from "../components/Button";
import { ConfirmButton } from "../components/ConfirmButton";
import { ConnectionTest } from "../components/ConnectionTest";
import { Figure, Figures } from "../components/Figures";
import { Moment } from "../components/Moment";
import { Failure, Note } from "../components/Note";
import { Box, Inline } from "../components/Page";
import { StateLabel } from "../components/StateLabel";
import { useAction } from "../components/useAction";
import { useTexts } from "../texts";
import { changeChannel, testChannel } from "./calls";
import { Pairing } from "./Pairing";
import { useChannelTexts } from "./texts";

export function ChannelHealth({ channel }: { channel: Channel }) {
  const texts = useChannelTexts();
  const { name, type, enabled, status } = channel;
  const isStarting = status.detail === "starting";
  const enabling = useAction(() => changeChannel(name, { enabled: true }));
  return (
    <>
      <Box>
        <Inline>
          <strong>{texts.types[type]?.title ?? type}</strong>
          <StateLabel state={status.state}>{texts.states[status.state]}</StateLabel>
        </Inline>
        {status.detail && !isStarting && <Note tone="waiting">{status.detail}</Note>}
        <Pairing channel={channel} />
        <Inline>
          {enabled ? (
            <>
              {!isStarting && <ConnectionTest passed={texts.passed} findProblems={() => testChannel(name)} />}
              <ConfirmButton
                label={texts.disable}
                warning={texts.disableWarning(name)}
                onConfirm={() => changeChannel(name, { enabled: false })}
              />
            </>
          ) : (
            <Button look="primary" onClick={enabling.run}>
              {texts.enable}
            </Button>
          )}
          <Failure error={enabling.error} />
        </Inline>
      </Box>
      <Vitals status={status} />
    </>
  );
}

function Vitals({ status }: Pick<Channel, "status">) {
  const { locale } = useTexts();
  const { columns, lastPong, unsent, never } = useChannelTexts();
  const moment = (at: string | null) => (at ? <Moment at={at} /> : never);
  return (
    <Figures>
      <Figure title={columns.lastEvent} value={moment(status.last_event_at)} />
      <Figure title={lastPong} value={moment(status.last_pong_at)} />
      <Figure title={columns.calls} value={status.calls_this_month.toLocaleString(locale)} />
      <Figure title={unsent} value={status.unsent} />
    </Figures>
  );
}
