import { useTexts } from "../texts";

/** A time of today, or else a date and a time. */
export function Moment({ at }: { at: string | number }) {
  const { locale } = useTexts();
  const moment = new Date(at);
  const isToday = moment.toDateString() === new Date().toDateString();
  return (
    <time dateTime={moment.toISOString()} title={moment.toLocaleString(locale)}>
      {moment.toLocaleString(locale, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" })}
    </time>
  );
}
