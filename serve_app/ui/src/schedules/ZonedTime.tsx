import { useTexts } from "../texts";

/** A time as the schedule's own zone has it, which may not be the browser's. */
export function ZonedTime({ at, zone }: { at: string; zone: string }) {
  const { locale } = useTexts();
  const moment = new Date(at);
  return (
    <time dateTime={at} title={zone}>
      {moment.toLocaleString(locale, {
        timeZone: zone,
        timeZoneName: "short",
        year: moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
        month: "short",
        day: "numeric",
        weekday: "short",
        hour: "2-digit",
        minute: "2-digit",
      })}
    </time>
  );
}
