/** Numbers for people. What is not known says so, and is never shown as zero. */

import { useMemo } from "react";
import { useTexts } from "../texts";
import { useAnalyticsTexts } from "./texts";

type Amount = number | null | undefined;

export function useAmounts() {
  const { locale } = useTexts();
  const { unknown } = useAnalyticsTexts();
  return useMemo(() => {
    const format = (options?: Intl.NumberFormatOptions) => new Intl.NumberFormat(locale, options).format;
    const orUnknown = (shown: (amount: number) => string) => (amount: Amount) =>
      amount == null ? unknown : shown(amount);
    const dollars = { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol" } as const;
    const [cents, lessThanACent] = [format(dollars), format({ ...dollars, maximumSignificantDigits: 2 })];
    return {
      count: orUnknown(format()),
      compact: orUnknown(format({ notation: "compact", maximumSignificantDigits: 3 })),
      share: format({ style: "percent", maximumFractionDigits: 1 }),
      cost: orUnknown((amount) => (amount && amount < 0.01 ? lessThanACent : cents)(amount)),
      seconds,
    };
  }, [locale, unknown]);
}

function seconds(amount: Amount) {
  if (amount == null) return "–";
  if (amount < 1) return `${Math.round(amount * 1000)} ms`;
  if (amount < 120) return `${amount.toFixed(1)} s`;
  return amount < 7200 ? `${Math.round(amount / 60)} min` : `${(amount / 3600).toFixed(1)} h`;
}

export const secondsBetween = (start: string | null, end: string | null) =>
  start && end ? (Date.parse(end) - Date.parse(start)) / 1000 : null;

export const tokensOf = ({
  input_tokens,
  output_tokens,
}: Record<"input_tokens" | "output_tokens", Amount>) =>
  input_tokens == null && output_tokens == null ? null : (input_tokens ?? 0) + (output_tokens ?? 0);
