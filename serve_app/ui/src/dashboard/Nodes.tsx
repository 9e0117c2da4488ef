import type { Status } from "../api/types";
import { Panel } from "../components/Page";
import { StateLabel } from "../components/StateLabel";
import { Table } from "../components/Table";
import { useDashboardTexts } from "./texts";

export function Nodes({ nodes }: Pick<Status, "nodes">) {
  const { nodes: texts } = useDashboardTexts();
  return (
    <Panel title={texts.title}>
      <Table
        label={texts.title}
        rows={nodes}
        keyOf={({ name }) => name}
        columns={[
          { title: texts.name, cell: ({ name }) => name },
          { title: texts.address, cell: ({ address }) => address, isMinor: true },
          { title: texts.actors, cell: ({ actors }) => actors.join(", ") },
          {
            title: texts.state,
            cell: ({ state }) => (
              <StateLabel state={state === "gone" ? "offline" : state}>{texts.states[state]}</StateLabel>
            ),
          },
        ]}
      />
    </Panel>
  );
}
