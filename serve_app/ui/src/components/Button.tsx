import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "wouter";
import styles from "./Button.module.css";

type Look = "quiet" | "outlined" | "primary" | "danger";
type Props = ComponentProps<"button"> & { look?: Look };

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

export function LinkButton({
  look = "outlined",
  ...props
}: {
  to: string;
  look?: Look;
  children: ReactNode;
}) {
  return <Link className={styles.button} data-look={look} {...props} />;
}
