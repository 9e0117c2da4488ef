/** Between a setting and what its field shows. */

import type { FormField } from "../api/types";

export type Values = Record<string, unknown>;
export type Shown = string | boolean;

/** What the API gives in place of a secret. */
export const MASK = "********";

export function shownOf({ kind }: FormField, value: unknown): Shown {
  if (kind === "switch") return Boolean(value);
  return Array.isArray(value) ? value.join(", ") : String(value ?? "");
}

/** An empty field is null, which restores the default. */
export function settingOf({ kind }: FormField, shown: Shown) {
  if (typeof shown === "boolean") return shown;
  if (kind === "list") return shown.split(/[\s,，、;；]+/).filter(Boolean);
  if (!shown.trim()) return null;
  return kind === "integer" || kind === "number" ? Number(shown) : shown;
}
