import { Link } from "wouter";
import { useIsAdmin } from "../api/client";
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
  const isAdmin = useIsAdmin();
  return (
    <Section title={texts.agents.team}>
      {agents.map(({ name, description, is_master, status }) => {
        const row = (
          <Row
            key={name}
            icon={<Avatar name={name} isAgent small />}
            name={name}
            hint={status.detail || description}
          >
            {is_master && <Tag>{texts.agents.master}</Tag>}
            <StateLabel state={status.state}>{texts.agents.states[status.state]}</StateLabel>
          </Row>
        );
        return isAdmin ? (
          <Link key={name} to={agentPath(name)} className={styles.link} onClick={closeDrawer}>
            {row}
          </Link>
        ) : (
          row
        );
      })}
    </Section>
  );
}
