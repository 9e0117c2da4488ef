import { useId, useState } from "react";
import useSWR from "swr";
import { answerOf, api } from "../api/client";
import type { Schemas } from "../api/types";
import { Button, LinkButton } from "../components/Button";
import { Dialog, DialogActions, DialogBody } from "../components/Dialog";
import { Form } from "../components/Form";
import { Loaded } from "../components/Loaded";
import { Failure, Note } from "../components/Note";
import { Inline, Panel } from "../components/Page";
import { Placeholder } from "../components/Placeholder";
import { Table } from "../components/Table";
import { Tag } from "../components/Tag";
import { useAction } from "../components/useAction";
import { settingsPath } from "../paths";
import { useTexts } from "../texts";
import { useAmounts } from "./amounts";
import styles from "./Budgets.module.css";
import { useAnalyticsTexts } from "./texts";

type Budget = Schemas["BudgetOut"];

export function Budgets() {
  const { budgets: texts } = useAnalyticsTexts();
  const budgets = useSWR("budgets", () => answerOf(api.GET("/api/budgets")), { refreshInterval: 3000 });
  const [raising, setRaising] = useState<Budget>();
  const toSettings = <LinkButton to={settingsPath("budgets")}>{texts.setCaps}</LinkButton>;

  async function raise(id: string, cap: number) {
    await budgets.mutate(await answerOf(api.POST("/api/budgets/raise", { body: { id, cap } })));
    setRaising(undefined);
  }

  return (
    <Loaded from={budgets}>
      {(rows) =>
        rows.length ? (
          <Panel title={texts.title} actions={toSettings}>
            <Table
              label={texts.title}
              rows={rows}
              keyOf={({ id }) => id}
              columns={[
                {
                  title: texts.whose,
                  cell: ({ scope, name, held_turns }) => (
                    <Inline>
                      {texts.scopes[scope](name)}
                      {held_turns > 0 && <Tag tone="waiting">{texts.held(held_turns)}</Tag>}
                    </Inline>
                  ),
                },
                { title: texts.used, cell: (budget) => <Gauge budget={budget} /> },
                {
                  title: texts.cap,
                  isNumber: true,
                  cell: (budget) => (
                    <Button
                      look={budget.held_turns ? "primary" : "outlined"}
                      onClick={() => setRaising(budget)}
                    >
                      {texts.raise}
                    </Button>
                  ),
                },
              ]}
            />
            <Note>{texts.hint}</Note>
            {raising && (
              <RaiseDialog
                budget={raising}
                onRaise={(cap) => raise(raising.id, cap)}
                onClose={() => setRaising(undefined)}
              />
            )}
          </Panel>
        ) : (
          <Placeholder title={texts.none}>
            <Note>{texts.noneHint}</Note>
            {toSettings}
          </Placeholder>
        )
      }
    </Loaded>
  );
}

function Gauge({ budget: { measure, spent, cap, state } }: { budget: Budget }) {
  const { count, cost } = useAmounts();
  const id = useId();
  return (
    <div className={styles.gauge} data-state={state}>
      <label htmlFor={id}>
        {measure === "cost" ? `${cost(spent)} / ${cost(cap)}` : `${count(spent)} / ${count(cap)} tokens`}
      </label>
      <progress id={id} value={spent} max={cap} />
    </div>
  );
}

interface RaiseProps {
  budget: Budget;
  onRaise: (cap: number) => Promise<unknown>;
  onClose: () => void;
}

function RaiseDialog({ budget, onRaise, onClose }: RaiseProps) {
  const { cancel } = useTexts();
  const { budgets: texts } = useAnalyticsTexts();
  const [cap, setCap] = useState(String(budget.next_cap));
  const raising = useAction(() => onRaise(Number(cap)));
  return (
    <Dialog title={texts.scopes[budget.scope](budget.name)} small onClose={onClose}>
      <Form onSubmit={raising.run}>
        <DialogBody>
          <label className={styles.field}>
            {texts.newCap[budget.measure]}
            <input
              data-first
              required
              type="number"
              step="any"
              value={cap}
              onChange={({ target }) => setCap(target.value)}
            />
          </label>
          <Note>{texts.raiseHint}</Note>
          <Failure error={raising.error} />
        </DialogBody>
        <DialogActions>
          <Button look="outlined" onClick={onClose}>
            {cancel}
          </Button>
          <Button type="submit" look="primary" aria-busy={raising.busy}>
            {texts.raise}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
