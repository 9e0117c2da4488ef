import { Trash2 } from "lucide-react";
import { useLocation } from "wouter";
import type { Agent } from "../api/types";
import { LinkButton } from "../components/Button";
import { ConfirmButton } from "../components/ConfirmButton";
import { Loaded } from "../components/Loaded";
import { Page, Panel } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { SchemaForm } from "../forms/SchemaForm";
import { agentPath } from "../paths";
import { useLiveStatus } from "../store/status";
import { useTexts } from "../texts";
import { AgentHealth } from "./AgentHealth";
import { changeAgent, deleteAgent, useAgentTypes } from "./calls";
import { useAgentTexts } from "./texts";

export function AgentView({ name }: { name: string }) {
  const { views } = useTexts();
  const texts = useAgentTexts();
  const [, navigate] = useLocation();
  const status = useLiveStatus();
  const agent = status.data?.agents.find((each) => each.name === name);
  const remove = () => deleteAgent(name).then(() => navigate(agentPath(), { replace: true }));
  return (
    <Page
      title={name}
      parent={{ path: agentPath(), title: views.agents }}
      actions={
        agent && (
          <ConfirmButton
            icon={Trash2}
            label={texts.delete}
            warning={texts.deleteWarning(name)}
            onConfirm={remove}
          />
        )
      }
      narrow
    >
      <Loaded from={status}>
        {() =>
          agent ? (
            <>
              <AgentHealth agent={agent} />
              <AgentSettings agent={agent} />
            </>
          ) : (
            <Placeholder title={texts.missing}>
              <LinkButton to={agentPath()}>{texts.toList}</LinkButton>
            </Placeholder>
          )
        }
      </Loaded>
    </Page>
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
