import { memo, useDeferredValue } from "react";
import { Markdown } from "../components/Markdown";
import styles from "./TurnPreview.module.css";

const FENCE = /^ {0,3}(`{3,}|~{3,})/;

export function StreamingText({ text }: { text: string }) {
  return <Blocks text={useDeferredValue(text)} />; // Parsing gives way to typing.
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
