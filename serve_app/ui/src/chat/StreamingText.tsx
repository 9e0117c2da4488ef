import { useDeferredValue } from "react";
import { Markdown } from "../components/Markdown";
import styles from "./TurnPreview.module.css";

const FENCE = /^ {0,3}(`{3,}|~{3,})/;

/** Only the last block still grows, so a delta costs the same however long the answer has become. */
export function StreamingText({ text }: { text: string }) {
  const blocks = blocksOf(useDeferredValue(text)); // Parsing gives way to typing.
  return (
    <div className={styles.blocks}>
      {blocks.map((block, index) => (
        <Markdown key={index} text={block} />
      ))}
    </div>
  );
}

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
