/** What is asked before a card is changed. The focus starts on the way back, so a second Enter does no harm. */

import type { Card } from "../api/types";
import { Avatar } from "../components/Avatar";
import { Button } from "../components/Button";
import { Note } from "../components/Note";
import { useAgents } from "../store/status";
import { useTexts } from "../texts";

export function CancelQuestion({ onConfirm, onBack }: { onConfirm: () => void; onBack: () => void }) {
  const texts = useTexts();
  return (
    <>
      <Note tone="waiting">{texts.card.cancelQuestion}</Note>
      <Button look="outlined" autoFocus onClick={onBack}>
        {texts.card.keep}
      </Button>
      <Button look="danger" onClick={onConfirm}>
        {texts.card.confirmCancel}
      </Button>
    </>
  );
}

interface ReassignProps {
  card: Card;
  onConfirm: (agent: string) => void;
  onBack: () => void;
}

export function ReassignQuestion({ card, onConfirm, onBack }: ReassignProps) {
  const texts = useTexts();
  const others = useAgents().filter(({ name, enabled }) => enabled && name !== card.agent);
  return (
    <>
      <Note>{others.length > 0 ? texts.card.reassignQuestion : texts.card.nobodyElse}</Note>
      <Button look="outlined" autoFocus onClick={onBack}>
        {texts.card.back}
      </Button>
      {others.map(({ name, description }) => (
        <Button key={name} look="outlined" title={description} onClick={() => onConfirm(name)}>
          <Avatar name={name} isAgent small />
          {name}
        </Button>
      ))}
    </>
  );
}
