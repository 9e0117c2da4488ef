import { Link } from "wouter";
import { AgentTable } from "../agents/AgentTable";
import type { Status } from "../api/types";
import { ChannelTable } from "../channels/ChannelTable";
import { useChannelTexts } from "../channels/texts";
import { Figure, Figures } from "../components/Figures";
import { Fold } from "../components/Fold";
import { Loaded } from "../components/Loaded";
import { Page, Panel } from "../components/Page";
import { roomPath } from "../paths";
import { useGateway } from "../store/state";
import { useLiveStatus } from "../store/status";
import { useDeletedTasks } from "../store/tasks";
import { useTexts } from "../texts";
import { Attention } from "./Attention";
import { Nodes } from "./Nodes";
import { useDashboardTexts } from "./texts";

export function DashboardView() {
  const { views } = useTexts();
  return (
    <Page title={views.dashboard}>
      <Loaded from={useLiveStatus()}>
        {(status) => (
          <>
            <Counts status={status} />
            <Attention status={status} />
            {status.agents.length > 0 && (
              <Panel title={views.agents}>
                <AgentTable agents={status.agents} />
              </Panel>
            )}
            {status.channels.length > 0 && (
              <Panel title={views.channels}>
                <ChannelTable channels={status.channels} />
              </Panel>
            )}
            {status.nodes.length > 1 && <Nodes nodes={status.nodes} />}
            <DeletedTasks />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Counts({
  status: { uptime_seconds, version, dashboard_url, agents, channels },
}: {
  status: Status;
}) {
  const shared = useTexts();
  const texts = useDashboardTexts();
  const channelTexts = useChannelTexts();
  const rooms = useGateway(({ rooms }) => rooms) ?? [];
  const tasksById = useGateway(({ tasks }) => tasks);
  const tasks = rooms.flatMap(({ id }) => tasksById[id]?.status ?? []);
  const minutes = Math.floor(uptime_seconds / 60);

  /** Such as "3 online · 1 offline". */
  function tally(states: string[], names: Record<string, string>) {
    const counts = Object.entries(names).map(([state, name]) => [
      states.filter((each) => each === state).length,
      name,
    ]);
    return counts.flatMap((count) => (count[0] ? count.join(" ") : [])).join(" · ") || texts.nothing;
  }

  const ray = dashboard_url && (
    <a href={dashboard_url} title={texts.rayHint} target="_blank" rel="noreferrer">
      {texts.ray}
    </a>
  );
  return (
    <Figures>
      <Figure
        title={texts.uptime}
        value={texts.duration(Math.floor(minutes / 1_440), Math.floor(minutes / 60) % 24, minutes % 60)}
        remark={
          <>
            {texts.version(version)}
            {ray && " · "}
            {ray}
          </>
        }
      />
      <Figure
        title={shared.views.agents}
        value={agents.length}
        remark={tally(
          agents.map(({ status }) => status.state),
          shared.agents.states,
        )}
      />
      <Figure
        title={shared.views.channels}
        value={channels.length}
        remark={tally(
          channels.map(({ status }) => status.state),
          channelTexts.states,
        )}
      />
      <Figure title={shared.rooms.tasks} value={tasks.length} remark={tally(tasks, shared.rooms.statuses)} />
    </Figures>
  );
}

/** A deleted task's own URL offers to restore it. */
function DeletedTasks() {
  const texts = useDashboardTexts();
  const { data: tasks = [] } = useDeletedTasks();
  if (tasks.length === 0) return null;
  return (
    <Fold title={`${texts.deleted} (${tasks.length})`}>
      {tasks.toReversed().map(({ id, name }) => (
        <Link key={id} to={roomPath(id)}>
          {name}
        </Link>
      ))}
    </Fold>
  );
}
