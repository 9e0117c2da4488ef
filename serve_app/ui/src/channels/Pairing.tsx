import type { Channel } from "../api/types";
import { Fold } from "../components/Fold";
import { Note } from "../components/Note";
import { Snippet } from "../components/Snippet";
import { useChannelTexts } from "./texts";

/** Once there is an owner, the code stays out of sight of those who look over a shoulder. */
export function Pairing({ channel: { owners, pairing_code } }: { channel: Channel }) {
  const texts = useChannelTexts();
  const code = (
    <>
      <Note>{texts.pair}</Note>
      <Snippet>{`/pair ${pairing_code}`}</Snippet>
    </>
  );
  return owners.length === 0 ? code : <Fold title={texts.showCode}>{code}</Fold>;
}
