import { useLocation } from "wouter";
import type { AgentType } from "../api/types";
import { Choices } from "../components/Choices";
import { Loaded } from "../components/Loaded";
import { Note } from "../components/Note";
import { Page, Panel } from "../components/Page";
import { SchemaForm } from "../forms/SchemaForm";
import type { Values } from "../forms/values";
import { agentPath, newAgentPath } from "../paths";
import { useAgents } from "../store/status";
import { useTexts } from "../texts";
import { addAgent, useAgentTypes, usePrograms } from "./calls";
import { useAgentTexts } from "./texts";

export function NewAgentView({ type, program }: { type?: string; program?: string }) {
  const { views } = useTexts();
  const texts = useAgentTexts();
  return (
    <Page title={texts.add} parent={{ path: agentPath(), title: views.agents }} narrow>
      <Loaded from={useAgentTypes()}>
        {(types) => {
          const chosen = types.find((each) => each.type === type);
          return chosen ? (
            <NewAgentForm type={chosen} types={types} program={program} />
          ) : (
            <TypeChoice types={types} />
          );
        }}
      </Loaded>
    </Page>
  );
}

function TypeChoice({ types }: { types: AgentType[] }) {
  const texts = useAgentTexts();
  const { data: programs = [] } = usePrograms();
  const offered = new Set(types.filter(({ scripted }) => !scripted).map(({ type }) => type));
  const bestKnownFirst = new Set([
    ...Object.keys(texts.types).filter((type) => offered.has(type)),
    ...offered,
  ]);
  return (
    <>
      {programs.length > 0 && (
        <Panel title={texts.found}>
          <Choices
            choices={programs.map(({ name, settings: { type = "" } }) => ({
              path: newAgentPath(type, name),
              title: name,
              hint: texts.types[type]?.title,
            }))}
          />
        </Panel>
      )}
      <Panel title={texts.chooseType}>
        <Note>{texts.typeHint}</Note>
        <Choices
          choices={[...bestKnownFirst].map((type) => ({
            path: newAgentPath(type),
            title: type,
            ...texts.types[type],
          }))}
        />
      </Panel>
    </>
  );
}

function NewAgentForm({
  type: { type, fields },
  types,
  program,
}: {
  type: AgentType;
  types: AgentType[];
  program?: string;
}) {
  const texts = useAgentTexts();
  const [, navigate] = useLocation();
  const agents = useAgents();
  const found = usePrograms().data?.find(({ name, settings }) => name === program && settings.type === type);
  const real = agents.filter((agent) => !types.some((each) => each.scripted && each.type === agent.type));
  const suggested = {
    ...found?.settings,
    name: found?.name,
    type,
    is_master: !real.some(({ is_master }) => is_master),
  };

  async function add(given: Values) {
    const { name } = await addAgent({ ...suggested, ...given });
    navigate(agentPath(name), { replace: true });
  }

  return (
    <Panel title={texts.types[type]?.title ?? type}>
      <Note>{texts.types[type]?.hint ?? ""}</Note>
      <SchemaForm fields={fields} values={suggested} wording={texts.fields} verb={texts.add} onSubmit={add}>
        {real.length < agents.length && <Note>{texts.replacesDemo}</Note>}
      </SchemaForm>
    </Panel>
  );
}
