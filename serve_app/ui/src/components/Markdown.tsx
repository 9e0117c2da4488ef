/** What people and agents write. It becomes React elements and never HTML, so any HTML in it stays text. */

import { ImageIcon } from "lucide-react";
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components, type ExtraProps } from "react-markdown";
import remarkBreaks from "remark-breaks";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import { useTexts } from "../texts";
import { Code } from "./Code";
import { Fallible } from "./Fallible";
import styles from "./Markdown.module.css";

/** Parsing more would freeze the page. */
export const MOST_CHARACTERS = 50_000;
const LINKABLE = /^(https?:\/\/|mailto:)/i;
const PLUGINS = [remarkGfm, remarkBreaks, remarkCjkFriendly];
const COMPONENTS: Components = { a: Link, img: ImageLink, pre: CodeBlock, table: Table, input: Checkbox };

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const plain = <p className={styles.plain}>{text}</p>;
  return (
    <div className={styles.markdown}>
      {text.length > MOST_CHARACTERS ? (
        plain
      ) : (
        // Thousands of nested quotes overflow the parser's stack.
        <Fallible otherwise={plain}>
          <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
            {text}
          </ReactMarkdown>
        </Fallible>
      )}
    </div>
  );
});

function Link({ href = "", children }: { href?: string; children?: ReactNode }) {
  if (!LINKABLE.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** Loading an image would tell its host who reads, and whatever an agent put into its address. */
function ImageLink({ src, alt }: { src?: string; alt?: string }) {
  const texts = useTexts();
  return (
    <Link href={src}>
      <ImageIcon />
      {alt || texts.chat.image}
    </Link>
  );
}

function CodeBlock({ node }: ExtraProps) {
  const [code] = node?.children ?? [];
  if (code?.type !== "element") return null;
  const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
  const language = /^language-(.+)/.exec(String(code.properties.className))?.[1];
  return <Code text={text.replace(/\n$/, "")} language={language?.toLowerCase()} />;
}

function Table({ children }: { children?: ReactNode }) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys must be able to scroll it.
  return <table tabIndex={0}>{children}</table>;
}

function Checkbox({ checked }: { checked?: boolean }) {
  const { chat } = useTexts();
  return <input type="checkbox" disabled checked={checked} aria-label={chat.done} />;
}
