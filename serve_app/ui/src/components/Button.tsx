import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./Button.module.css";

type Props = ComponentProps<"button"> & { look?: "quiet" | "outlined" | "primary" };

export function Button({ look = "quiet", className = "", ...props }: Props) {
  return <button type="button" className={`${styles.button} ${className}`} data-look={look} {...props} />;
}

export function IconButton({ icon: Icon, label, ...props }: Props & { icon: LucideIcon; label: string }) {
  return (
    <Button aria-label={label} title={label} data-square {...props}>
      <Icon />
    </Button>
  );
}
