import type { ComponentProps } from "react";
import { useGateway } from "../store/state";
import { roomName, useTexts } from "../texts";
import styles from "./Select.module.css";
import { useAnalyticsTexts } from "./texts";

type Props<Value> = Omit<ComponentProps<"select">, "onChange"> & {
  value: Value;
  onChange: (value: Value) => void;
};

/** `options` has each value's title. */
export function Select<Value extends string>({
  options,
  onChange,
  ...props
}: Props<Value> & { options: Record<Value, string> }) {
  return (
    <select className={styles.select} onChange={({ target }) => onChange(target.value as Value)} {...props}>
      {Object.entries<string>(options).map(([value, title]) => (
        <option key={value} value={value}>
          {title}
        </option>
      ))}
    </select>
  );
}

/** Each room's name, by its id. */
export function useRoomNames(): Record<string, string> {
  const texts = useTexts();
  const rooms = useGateway(({ rooms }) => rooms) ?? [];
  return Object.fromEntries(rooms.map((room) => [room.id, roomName(room, texts)]));
}

/** `none` is the title of choosing no room, if that is a choice. */
export function RoomSelect({ none, ...props }: Props<string> & { none?: string }) {
  const { room } = useAnalyticsTexts();
  return <Select aria-label={room} options={{ ...(none && { "": none }), ...useRoomNames() }} {...props} />;
}

const PERIODS = { day: 1, week: 7, month: 30, quarter: 90, year: 365, all: undefined };

export type Period = keyof typeof PERIODS;

export const daysOf = (period: Period) => PERIODS[period];

export function PeriodSelect(props: Props<Period>) {
  const { period, periods } = useAnalyticsTexts();
  return <Select aria-label={period} options={periods} {...props} />;
}
