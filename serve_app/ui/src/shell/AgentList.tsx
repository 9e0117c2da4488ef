import { Link } from "wouter";
import type { Agent } from "../api/types";
import { Avatar } from "../components/Avatar";
import { StateLabel } from "../components/StateLabel";
import { Tag } from "../components/Tag";
import { agentPath } from "../paths";
import { useTexts } from "../texts";
import { closeDrawer } from "./drawer";
import { Row, Section } from "./Section";
import styles from "./Section.module.css";

export function AgentList({ agents }: { agents: Agent[] }) {
  const texts = useTexts();
  return (
    <Section title={texts.agents.team}>
      {agents.map(({ name, description, is_master, status }) => (
        <Link key={name} to={agentPath(name)} className={styles.link} onClick={closeDrawer}>
          <Row icon={<Avatar name={name} isAgent small />} name={name} hint={status.detail || description}>
            {is_master && <Tag>{texts.agents.master}</Tag>}
            <StateLabel state={status.state}>{texts.agents.states[status.state]}</StateLabel>
          </Row>
        </Link>
      ))}
    </Section>
  );
}
