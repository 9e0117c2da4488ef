import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { useTexts } from "../texts";
import { IconButton } from "./Button";

const THANKS_MS = 1_500;

export function CopyButton({ text, className }: { text: string; className?: string }) {
  const texts = useTexts();
  const [isCopied, setIsCopied] = useState(false);

  async function copy() {
    await navigator.clipboard.writeText(text);
    setIsCopied(true);
    setTimeout(() => setIsCopied(false), THANKS_MS);
  }

  // Over plain HTTP, only localhost has a clipboard.
  if (!isSecureContext) return null;
  return (
    <IconButton icon={isCopied ? Check : Copy} label={texts.copy} className={className} onClick={copy} />
  );
}
