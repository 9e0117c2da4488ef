import { useState } from "react";
import useSWR from "swr";
import { answerOf, api } from "../api/client";
import { Button } from "../components/Button";
import { Form } from "../components/Form";
import { Failure } from "../components/Note";
import { useAction } from "../components/useAction";
import { useSteeringTexts } from "../steering/texts";
import { useTexts } from "../texts";
import { gistOf } from "./gist";
import styles from "./HeldPlan.module.css";

export function HeldPlan({ taskId, planId }: { taskId: string; planId: number }) {
  const texts = useSteeringTexts();
  const { links } = useTexts().card;
  const [text, setText] = useState("");
  const path = { task_id: taskId };
  const plan = useSWR(["plan", taskId, planId], () =>
    answerOf(api.GET("/api/tasks/{task_id}/plan", { params: { path } })),
  );
  const params = { path, query: { plan_id: planId } };
  const deciding = useAction((call: () => Promise<unknown>) => call());
  const start = () => deciding.run(() => answerOf(api.POST("/api/tasks/{task_id}/plan/start", { params })));
  const revise = () =>
    deciding.run(() => answerOf(api.POST("/api/tasks/{task_id}/plan/revise", { params, body: { text } })));

  return (
    <section aria-label={texts.plan} aria-busy={deciding.busy} className={styles.plan}>
      <h2>{texts.plan}</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long plan is scrolled by keys too. */}
      <ol tabIndex={0}>
        {plan.data?.cards.map((card) => (
          <li key={card.id}>
            <strong>{`#${card.id} ${card.agent}`}</strong> {gistOf(card)}
            {card.depends_on.length > 0 && <small>{`${links.after} #${card.depends_on.join(" #")}`}</small>}
            {card.replaces && <small>{`${links.replaces} #${card.replaces}`}</small>}
          </li>
        ))}
      </ol>
      <Form onSubmit={revise}>
        <Button look="primary" disabled={!plan.data} onClick={start}>
          {texts.start}
        </Button>
        <input
          aria-label={texts.revision}
          placeholder={texts.revision}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button type="submit" look="outlined" disabled={!text.trim()}>
          {texts.revise}
        </Button>
      </Form>
      <Failure error={deciding.error ?? plan.error} />
    </section>
  );
}
