const TERM = /["“”]([^"“”]+)["“”]|([^\s"“”]+)/g;
const BEFORE_MATCH = 30;
const LENGTH = 320;

/** The part of a text around its first match, with every match marked. */
export function Excerpt({ text, words }: { text: string; words: string }) {
  const terms = [...words.matchAll(TERM)].map(([, phrase, word]) => literal(phrase ?? word ?? ""));
  if (!terms.length) return <p>{text.slice(0, LENGTH)}</p>;
  const anyTerm = new RegExp(`(${terms.join("|")})`, "iu");
  const start = Math.max(0, text.search(anyTerm) - BEFORE_MATCH);
  const parts = text.slice(start, start + LENGTH).split(anyTerm);
  return (
    <p>
      {start > 0 && "…"}
      {parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))}
    </p>
  );
}

const literal = (term: string) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
