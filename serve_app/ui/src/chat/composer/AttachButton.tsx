import { Paperclip } from "lucide-react";
import { useRef } from "react";
import { IconButton } from "../../components/Button";
import { attach } from "../../store/uploads";
import { useTexts } from "../../texts";

export function AttachButton({ roomId }: { roomId: string }) {
  const { composer } = useTexts();
  const chooser = useRef<HTMLInputElement>(null);

  function take(input: HTMLInputElement) {
    attach(roomId, [...(input.files ?? [])]);
    input.value = ""; // Or the same file could not be chosen again.
  }

  return (
    <>
      <input ref={chooser} type="file" multiple hidden onChange={({ target }) => take(target)} />
      <IconButton icon={Paperclip} label={composer.attach} onClick={() => chooser.current?.click()} />
    </>
  );
}
