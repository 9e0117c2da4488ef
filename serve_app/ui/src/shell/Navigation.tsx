import { Bot, CalendarClock, ChartColumn, Gauge, Radio, Settings, SquareTerminal } from "lucide-react";
import {
  ANALYTICS,
  agentPath,
  channelPath,
  consolePath,
  DASHBOARD,
  newAgentPath,
  newChannelPath,
  SCHEDULES,
  settingsPath,
} from "../paths";
import { useTexts } from "../texts";
import { LinkRow } from "./Section";

export const VIEWS = [
  { view: "dashboard", path: DASHBOARD, icon: <Gauge /> },
  { view: "agents", path: agentPath(), also: newAgentPath(), icon: <Bot /> },
  { view: "channels", path: channelPath(), also: newChannelPath(), icon: <Radio /> },
  { view: "console", path: consolePath(), icon: <SquareTerminal /> },
  { view: "analytics", path: ANALYTICS, icon: <ChartColumn /> },
  { view: "schedules", path: SCHEDULES, icon: <CalendarClock /> },
  { view: "settings", path: settingsPath(), icon: <Settings /> },
] as const;

export function Navigation() {
  const { views } = useTexts();
  return (
    <nav aria-label={views.title}>
      {VIEWS.map(({ view, path, ...row }) => (
        <LinkRow key={view} to={path} name={views[view]} {...row} />
      ))}
    </nav>
  );
}
