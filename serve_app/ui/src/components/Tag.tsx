import styles from "./Tag.module.css";

export function Tag({ children, tone }: { children: string; tone?: "waiting" }) {
  return (
    <span className={styles.tag} data-tone={tone}>
      {children}
    </span>
  );
}
