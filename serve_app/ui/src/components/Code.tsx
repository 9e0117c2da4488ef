import { lazy, memo, Suspense } from "react";
import styles from "./Code.module.css";
import { CopyButton } from "./CopyButton";
import { Fallible } from "./Fallible";

const Highlighted = lazy(async () => ({ default: (await import("./Highlighted")).Highlighted }));

const MOST_HIGHLIGHTED = 20_000;
const HUNK = /^@@ -\d/m;

export const Code = memo(function Code({ text, language }: { text: string; language?: string }) {
  const isDiff = language ? language === "diff" : HUNK.test(text);
  return (
    <div className={styles.code}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keys must be able to scroll it. */}
      <pre tabIndex={0} data-wraps={isDiff || !language}>
        <code>{isDiff ? <Diff text={text} /> : <Source text={text} language={language} />}</code>
      </pre>
      <CopyButton text={text} className={styles.copy} />
    </div>
  );
});

function Source({ text, language }: { text: string; language?: string }) {
  if (!language || text.length > MOST_HIGHLIGHTED) return text;
  return (
    <Fallible otherwise={text}>
      <Suspense fallback={text}>
        <Highlighted text={text} language={language} />
      </Suspense>
    </Fallible>
  );
}

/** Neighbouring lines of one kind share an element, so that a long diff stays cheap. */
function Diff({ text }: { text: string }) {
  return [...text.matchAll(/\n|([^\n])[^\n]*\n?(?:\1[^\n]*\n?)*/g)].map((run) => (
    <span key={run.index} data-mark={run[1]}>
      {run[0]}
    </span>
  ));
}
