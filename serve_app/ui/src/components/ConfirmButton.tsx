import type { LucideIcon } from "lucide-react";
import { useState } from "react";
import { useTexts } from "../texts";
import { Button, IconButton } from "./Button";
import { Dialog, DialogActions, DialogBody } from "./Dialog";
import { Failure } from "./Note";
import { useAction } from "./useAction";

interface Props {
  /** Names the deed, on the button and in the question. */
  label: string;
  /** With one, the button shows no text. */
  icon?: LucideIcon;
  /** What will be lost. */
  warning: string;
  onConfirm: () => Promise<unknown>;
}

/** Asks first. The focus starts on the way back, so a second Enter does no harm. */
export function ConfirmButton({ label, icon, warning, onConfirm }: Props) {
  const [isAsking, setIsAsking] = useState(false);
  const ask = () => setIsAsking(true);
  return (
    <>
      {icon ? (
        <IconButton icon={icon} label={label} aria-haspopup="dialog" onClick={ask} />
      ) : (
        <Button look="outlined" aria-haspopup="dialog" onClick={ask}>
          {label}
        </Button>
      )}
      {isAsking && <ConfirmDialog {...{ label, warning, onConfirm }} onClose={() => setIsAsking(false)} />}
    </>
  );
}

export function ConfirmDialog({ label, warning, onConfirm, onClose }: Props & { onClose: () => void }) {
  const texts = useTexts();
  const deed = useAction(() => onConfirm().then(onClose));
  return (
    <Dialog title={label} small onClose={onClose}>
      <DialogBody>
        <p>{warning}</p>
        <Failure error={deed.error} />
      </DialogBody>
      <DialogActions>
        <Button look="outlined" data-first onClick={onClose}>
          {texts.cancel}
        </Button>
        <Button look="danger" aria-busy={deed.busy} onClick={deed.run}>
          {label}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
