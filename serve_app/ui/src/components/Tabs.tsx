import { Link, useLocation } from "wouter";
import { isWithin } from "../paths";
import styles from "./Tabs.module.css";

/** The parts of a view, each with its own URL. */
export function Tabs({ label, tabs }: { label: string; tabs: { path: string; title: string }[] }) {
  const [location] = useLocation();
  const current = tabs.findLast(({ path }) => isWithin(location, path));
  return (
    <nav aria-label={label} className={styles.tabs}>
      {tabs.map((tab) => (
        <Link key={tab.path} to={tab.path} aria-current={tab === current && "page"}>
          {tab.title}
        </Link>
      ))}
    </nav>
  );
}
