import { Plus } from "lucide-react";
import { NoAgents } from "../chat/EmptyRoom";
import { LinkButton } from "../components/Button";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { newAgentPath } from "../paths";
import { useLiveStatus } from "../store/status";
import { useTexts } from "../texts";
import { AgentTable } from "./AgentTable";
import { useAgentTexts } from "./texts";

export function AgentsView() {
  const { views } = useTexts();
  const texts = useAgentTexts();
  const add = (
    <LinkButton to={newAgentPath()}>
      <Plus />
      {texts.add}
    </LinkButton>
  );
  return (
    <Page title={views.agents} actions={add}>
      <Loaded from={useLiveStatus()}>
        {({ agents }) => (agents.length ? <AgentTable agents={agents} /> : <NoAgents />)}
      </Loaded>
    </Page>
  );
}
