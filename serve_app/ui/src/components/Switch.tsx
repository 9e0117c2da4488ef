import type { ComponentProps } from "react";
import styles from "./Switch.module.css";

type Props = Omit<ComponentProps<"input">, "onChange"> & {
  checked: boolean;
  onChange: (isOn: boolean) => void;
};

export function Switch({ onChange, ...props }: Props) {
  return (
    <input
      type="checkbox"
      role="switch"
      aria-checked={props.checked}
      className={styles.switch}
      onChange={({ target }) => onChange(target.checked)}
      {...props}
    />
  );
}
