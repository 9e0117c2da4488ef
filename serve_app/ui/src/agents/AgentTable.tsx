import { Link } from "wouter";
import type { Agent } from "../api/types";
import { Avatar } from "../components/Avatar";
import { Note } from "../components/Note";
import { Inline } from "../components/Page";
import { StateLabel } from "../components/StateLabel";
import { Table } from "../components/Table";
import { Tag } from "../components/Tag";
import { agentPath } from "../paths";
import { useTexts } from "../texts";
import { useAgentTexts } from "./texts";

export function AgentTable({ agents }: { agents: Agent[] }) {
  const shared = useTexts();
  const { columns, types, work, idle } = useAgentTexts();
  return (
    <Table
      label={shared.views.agents}
      rows={agents}
      keyOf={({ name }) => name}
      columns={[
        { title: columns.name, cell: (agent) => <Name agent={agent} /> },
        { title: columns.type, cell: ({ type }) => types[type]?.title ?? type, isMinor: true },
        { title: columns.guardian, cell: (agent) => <Coverage agent={agent} />, isMinor: true },
        {
          title: columns.work,
          cell: ({ status: { running, queued } }) =>
            running + queued ? work(running, queued) : <Note>{idle}</Note>,
        },
        {
          title: columns.state,
          cell: ({ status: { state } }) => (
            <StateLabel state={state}>{shared.agents.states[state]}</StateLabel>
          ),
        },
      ]}
    />
  );
}

function Name({ agent: { name, is_master } }: { agent: Agent }) {
  const { agents } = useTexts();
  return (
    <Inline>
      <Avatar name={name} isAgent small />
      <Link to={agentPath(name)}>{name}</Link>
      {is_master && <Tag>{agents.master}</Tag>}
    </Inline>
  );
}

function Coverage({ agent: { status } }: { agent: Agent }) {
  const { guardian } = useAgentTexts();
  if (!status.guardian) return <Note>{guardian.none}</Note>;
  if (status.state !== "online") return null;
  return (
    <Inline>
      {status.guardian.guarded ? guardian.guarded : <Tag tone="waiting">{guardian.unguarded}</Tag>}
      {!status.guardian.can_undo && <Tag tone="waiting">{guardian.noUndo}</Tag>}
    </Inline>
  );
}
