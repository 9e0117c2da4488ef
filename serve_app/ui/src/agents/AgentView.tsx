import type { Agent } from "../api/types";
import { ItemPage } from "../components/ItemPage";
import { Loaded } from "../components/Loaded";
import { Panel } from "../components/Page";
import { SchemaForm } from "../forms/SchemaForm";
import { agentPath } from "../paths";
import { useTexts } from "../texts";
import { AgentHealth } from "./AgentHealth";
import { changeAgent, deleteAgent, useAgentTypes } from "./calls";
import { useAgentTexts } from "./texts";

export function AgentView({ name }: { name: string }) {
  const { views } = useTexts();
  const texts = useAgentTexts();
  return (
    <ItemPage
      name={name}
      itemsIn={({ agents }) => agents}
      list={{ path: agentPath(), title: views.agents }}
      texts={texts}
      onDelete={deleteAgent}
    >
      {(agent) => (
        <>
          <AgentHealth agent={agent} />
          <AgentSettings agent={agent} />
        </>
      )}
    </ItemPage>
  );
}

function AgentSettings({ agent }: { agent: Agent }) {
  const texts = useAgentTexts();
  return (
    <Panel title={texts.settings}>
      <Loaded from={useAgentTypes()}>
        {(types) => (
          <SchemaForm
            fields={
              types.find(({ type }) => type === agent.type)?.fields.filter(({ name }) => name !== "name") ??
              []
            }
            values={agent}
            wording={texts.fields}
            onSubmit={(changes) => changeAgent(agent.name, changes)}
          />
        )}
      </Loaded>
    </Panel>
  );
}
