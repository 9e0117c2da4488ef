import { memo, useDeferredValue } from "react";
import { Markdown, MOST_CHARACTERS } from "../components/Markdown";
import styles from "./TurnPreview.module.css";

const END_SHOWN = 5_000;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;

export function StreamingText({ text }: { text: string }) {
  const shown = useDeferredValue(text); // Parsing gives way to typing.
  // Laying all of a huge answer out again for each delta would take ever longer. It shows whole when it is done.
  if (shown.length > MOST_CHARACTERS)
    return <p className={styles.end}>…{shown.slice(-END_SHOWN).toWellFormed()}</p>;
  return <Blocks text={shown} />;
}

/** Only the last block still grows, so only that is parsed again. */
const Blocks = memo(function Blocks({ text }: { text: string }) {
  return (
    <div className={styles.blocks}>
      {blocksOf(text).map((block, index) => (
        <Markdown key={index} text={block} />
      ))}
    </div>
  );
});

/** A block begins after an empty line, unless it is indented or inside a code fence. */
function blocksOf(text: string) {
  const blocks: string[] = [];
  let fence = "";
  for (const piece of text.split(/(?<=\n\n)(?=\S)/)) {
    blocks.push(fence ? blocks.pop() + piece : piece);
    for (const line of piece.split("\n")) {
      const mark = FENCE.exec(line)?.[1];
      if (mark && !fence) fence = mark;
      else if (mark?.startsWith(fence)) fence = "";
    }
  }
  return blocks;
}
