import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { common, createLowlight } from "lowlight";
import type { ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";

const highlighter = createLowlight(common);

export function Highlighted({ text, language }: { text: string; language: string }): ReactNode {
  if (!highlighter.registered(language)) return text;
  return toJsxRuntime(highlighter.highlight(language, text), { Fragment, jsx, jsxs });
}
