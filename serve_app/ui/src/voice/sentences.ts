/** What there is to say in an answer's Markdown. */

import type { Nodes } from "mdast";
import remarkCjkFriendly from "remark-cjk-friendly";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";

/** About half an hour of English. Parsing more as it streams would slow the page. */
const MOST_CHARACTERS = 30_000;
const PARSER = unified().use(remarkParse).use([remarkGfm, remarkCjkFriendly]);
const SENTENCES = new Intl.Segmenter(undefined, { granularity: "sentence" });
const INLINE = new Set(["emphasis", "strong", "link", "linkReference"]);
const PLAIN_WORDS = /^[\p{L}\p{N} ]{1,30}$/u;
/** Marks show as text while their pair has yet to arrive. */
const MARKS = /[*`|[\]@＠\p{Extended_Pictographic}]|\u200d|\ufe0f|~~|__/gu;
/** A sentence with no end in sight is cut at a space, or failing that anywhere. */
const BREATH = /.{1,300}(?:\s|$)|.{1,300}/gu;

export function sentencesOf(markdown: string) {
  const prose = proseOf(PARSER.parse(markdown.slice(0, MOST_CHARACTERS))).replace(MARKS, "");
  return [...SENTENCES.segment(prose)]
    .flatMap(({ segment }) => segment.replace(/\s+/g, " ").match(BREATH) ?? [])
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

function proseOf(node: Nodes): string {
  switch (node.type) {
    case "text":
      return node.value;
    case "break":
      return "\n";
    case "inlineCode":
      return PLAIN_WORDS.test(node.value) ? node.value : "";
    case "delete":
      return "";
    case "tableRow":
      return `${node.children.map((cell) => proseOf(cell).trim()).join(", ")}\n`;
  }
  if (!("children" in node)) return "";
  const prose = node.children.map(proseOf).join("");
  if (node.type === "link" && node.url.endsWith(prose)) return "";
  return INLINE.has(node.type) ? prose : `${prose}\n`;
}
