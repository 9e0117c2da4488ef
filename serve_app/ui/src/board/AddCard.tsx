import { Plus } from "lucide-react";
import { useState } from "react";
import type { Card } from "../api/types";
import { IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { addCard } from "../store/cards";
import { useTexts } from "../texts";
import { CardForm } from "./CardForm";

export function AddCard({ taskId, board }: { taskId: string; board: Card[] }) {
  const texts = useTexts();
  const [isOpen, setIsOpen] = useState(false);
  const close = () => setIsOpen(false);
  return (
    <>
      <IconButton icon={Plus} label={texts.card.new} aria-haspopup="dialog" onClick={() => setIsOpen(true)} />
      {isOpen && (
        <Dialog title={texts.card.new} onClose={close}>
          <CardForm board={board} onSubmit={(fields) => addCard(taskId, fields).then(close)} onBack={close} />
        </Dialog>
      )}
    </>
  );
}
