import { encode } from "uqr";
import { Redirect } from "wouter";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Loaded } from "../components/Loaded";
import { Failure, Note } from "../components/Note";
import { Inline } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { useAction } from "../components/useAction";
import { channelPath } from "../paths";
import { giveNumber, useScan } from "./calls";
import styles from "./ScanDialog.module.css";
import { useChannelTexts } from "./texts";

export function ScanDialog({
  name,
  attempt,
  onClose,
}: {
  name: string;
  attempt: string;
  onClose: () => void;
}) {
  const { scan: texts } = useChannelTexts();
  const scan = useScan(name, attempt);
  return (
    <Dialog title={texts.title} small onClose={onClose}>
      <Loaded from={scan}>
        {({ state, url, detail }) => (
          <Placeholder>
            {state === "added" && <Redirect to={channelPath(name)} replace />}
            {state === "asking" && <Note>{texts.asking}</Note>}
            {state === "failed" && <Note tone="bad">{`${detail} ${texts.again}`}</Note>}
            {state === "number" && <NumberForm name={name} onGiven={scan.mutate} />}
            {state === "waiting" && (
              <>
                <QrCode text={url} label={texts.code} />
                <Note>{texts.waiting}</Note>
                <a href={url} target="_blank" rel="noreferrer">
                  {texts.open}
                </a>
              </>
            )}
            <Failure error={scan.error} />
          </Placeholder>
        )}
      </Loaded>
    </Dialog>
  );
}

function NumberForm({ name, onGiven }: { name: string; onGiven: () => Promise<unknown> }) {
  const { scan: texts } = useChannelTexts();
  const giving = useAction(async (form: FormData) => {
    await giveNumber(name, String(form.get("number")));
    await onGiven();
  });
  return (
    <form action={giving.run}>
      <Inline>
        <label>
          {texts.number} <input name="number" inputMode="numeric" autoComplete="off" size={8} required />
        </label>
        <Button type="submit" look="primary" aria-busy={giving.busy}>
          {texts.confirm}
        </Button>
      </Inline>
      <Failure error={giving.error} />
    </form>
  );
}

function QrCode({ text, label }: { text: string; label: string }) {
  const { data, size } = encode(text, { border: 4 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x},${y}h1v1h-1z` : "")));
  return (
    <svg role="img" aria-label={label} viewBox={`0 0 ${size} ${size}`} className={styles.code}>
      <path d={squares.join("")} />
    </svg>
  );
}
