/** What people and agents write. It becomes React elements and never HTML, so any HTML in it stays text. */

import { ImageIcon } from "lucide-react";
import { Component, memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkBreaks from "remark-breaks";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import { useTexts } from "../texts";
import styles from "./Markdown.module.css";

/** Parsing more would freeze the page. */
const MOST_CHARACTERS = 50_000;
const LINKABLE = /^(https?:\/\/|mailto:)/i;
const PLUGINS = [remarkGfm, remarkBreaks, remarkCjkFriendly];
const COMPONENTS: Components = { a: Link, img: ImageLink };

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const plain = <p className={styles.plain}>{text}</p>;
  return (
    <div className={styles.markdown}>
      {text.length > MOST_CHARACTERS ? (
        plain
      ) : (
        <IfParsed otherwise={plain}>
          <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
            {text}
          </ReactMarkdown>
        </IfParsed>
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

/** Thousands of nested quotes overflow the parser's stack, which must not take the room with it. */
class IfParsed extends Component<{ children: ReactNode; otherwise: ReactNode }> {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  render() {
    return this.state.failed ? this.props.otherwise : this.props.children;
  }
}
