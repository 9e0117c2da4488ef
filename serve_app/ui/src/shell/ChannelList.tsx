import { Radio } from "lucide-react";
import { useEffect } from "react";
import type { Channel } from "../api/types";
import { Fold } from "../components/Fold";
import { Note } from "../components/Note";
import { Snippet } from "../components/Snippet";
import { StateLabel } from "../components/StateLabel";
import { loadStatus } from "../store/status";
import { useTexts } from "../texts";
import { Remark, Row, Section } from "./Section";

export function ChannelList({ channels }: { channels: Channel[] }) {
  const texts = useTexts();
  return (
    <Section title={texts.channels.title}>
      {channels.map((channel) => (
        <ChannelRow key={channel.name} channel={channel} />
      ))}
      {channels.length === 0 && (
        <Remark>
          <Note>{texts.channels.none}</Note>
        </Remark>
      )}
    </Section>
  );
}

function ChannelRow({ channel }: { channel: Channel }) {
  const texts = useTexts();
  const { state, detail } = channel.status;
  const pairing = <Pairing channel={channel} />;
  return (
    <>
      <Row icon={<Radio />} name={channel.name}>
        <StateLabel state={state}>{texts.channels.states[state]}</StateLabel>
      </Row>
      <Remark>
        {state !== "connected" && detail && <Note>{detail}</Note>}
        {channel.owners.length === 0 ? pairing : <Fold title={texts.channels.showCode}>{pairing}</Fold>}
      </Remark>
    </>
  );
}

function Pairing({ channel: { pairing_code, pairing_expires_at } }: { channel: Channel }) {
  const texts = useTexts();

  // No frame tells of a code that has expired. If the gateway is away, reconnecting brings the new one.
  useEffect(() => {
    const expiry = setTimeout(
      () => loadStatus().catch(console.warn),
      Date.parse(pairing_expires_at) - Date.now() + 1_000,
    );
    return () => clearTimeout(expiry);
  }, [pairing_expires_at]);

  return (
    <>
      <Note>{texts.channels.pair}</Note>
      <Snippet>{`/pair ${pairing_code}`}</Snippet>
    </>
  );
}
