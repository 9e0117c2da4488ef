import type { Agent } from "../api/types";
import { Avatar } from "../components/Avatar";
import { Note } from "../components/Note";
import { StateLabel } from "../components/StateLabel";
import { Tag } from "../components/Tag";
import { useTexts } from "../texts";
import { Remark, Row, Section } from "./Section";

export function AgentList({ agents }: { agents: Agent[] }) {
  const texts = useTexts();
  return (
    <Section title={texts.agents.title}>
      {agents.map((agent) => (
        <AgentRow key={agent.name} agent={agent} />
      ))}
      {agents.length === 0 && (
        <Remark>
          <Note>{texts.agents.none}</Note>
        </Remark>
      )}
    </Section>
  );
}

function AgentRow({ agent: { name, description, is_master, status } }: { agent: Agent }) {
  const texts = useTexts();
  const gaps = [
    status.guardian?.guarded === false && texts.agents.unguarded,
    status.guardian?.can_undo === false && texts.agents.noUndo,
  ].filter(Boolean);
  return (
    <>
      <Row icon={<Avatar name={name} isAgent small />} name={name} hint={description}>
        {is_master && <Tag>{texts.agents.master}</Tag>}
        <StateLabel state={status.state}>{texts.agents.states[status.state]}</StateLabel>
      </Row>
      {status.state === "online" && gaps.length > 0 && (
        <Remark>
          <Note tone="waiting">{gaps.join(" ")}</Note>
        </Remark>
      )}
      {status.state === "offline" && status.detail && (
        <Remark>
          <Note>{status.detail}</Note>
        </Remark>
      )}
    </>
  );
}
