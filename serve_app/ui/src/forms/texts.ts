import { textsIn } from "../texts";

/** Each field's label, and its help if the schema's description will not do. */
export type Wording = Record<string, [label: string, help?: string]>;

export const useFormTexts = textsIn(
  {
    save: "Save",
    saved: "Saved",
    more: "More settings",
    example: (example: string) => `e.g. ${example}`,
    secretIsSaved: "Saved. Type to replace it",
    removeSecret: "Remove",
    choices: {
      guarded: "Guarded: ask when it is risky",
      ask: "Always ask",
      read_only: "Read only",
      trusted: "Trusted: never ask",
      auto: "Each room's own",
      en: "English",
      zh: "中文",
    } as Record<string, string>,
  },
  {
    save: "保存",
    saved: "已保存",
    more: "更多设置",
    example: (example) => `例如 ${example}`,
    secretIsSaved: "已保存，输入即可替换",
    removeSecret: "清除",
    choices: {
      guarded: "守护：有风险时询问",
      ask: "每次都询问",
      read_only: "只读",
      trusted: "信任：从不询问",
      auto: "跟随各个房间",
      en: "English",
      zh: "中文",
    },
  },
);
