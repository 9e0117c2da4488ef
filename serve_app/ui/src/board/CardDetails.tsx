import type { Card } from "../api/types";
import { Button } from "../components/Button";
import { DialogBody } from "../components/Dialog";
import { Markdown } from "../components/Markdown";
import { Failure, Note } from "../components/Note";
import { useSteeringTexts } from "../steering/texts";
import { useTexts } from "../texts";
import styles from "./CardDetails.module.css";
import type { CardLink } from "./links";
import { useWholeCard } from "./useWholeCard";

interface Props {
  taskId: string;
  card: Card;
  links: CardLink[];
  onOpen: (number: number) => void;
}

export function CardDetails({ taskId, card, links, onOpen }: Props) {
  const texts = useTexts();
  const { outdatedHint } = useSteeringTexts();
  const { brief, result, error } = useWholeCard(taskId, card);
  return (
    <DialogBody>
      <Failure error={error} />
      {card.outdated && <Note tone="waiting">{outdatedHint}</Note>}
      <Passage title={texts.card.brief} text={brief} />
      {result && (
        <Passage title={card.state === "failed" ? texts.card.failure : texts.card.result} text={result} />
      )}
      {links.length > 0 && (
        <div className={styles.links}>
          {links.map(({ kind, numbers }) => (
            <p key={kind}>
              {texts.card.links[kind]}
              {numbers.map((number) => (
                <Button key={number} look="outlined" onClick={() => onOpen(number)}>
                  #{number}
                </Button>
              ))}
            </p>
          ))}
        </div>
      )}
    </DialogBody>
  );
}

function Passage({ title, text }: { title: string; text: string }) {
  return (
    <section aria-label={title} className={styles.passage}>
      <h3>{title}</h3>
      <Markdown text={text} />
    </section>
  );
}
