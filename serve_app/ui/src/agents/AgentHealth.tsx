import { useLocation } from "wouter";
import type { Agent } from "../api/types";
import { Avatar } from "../components/Avatar";
import { Button, LinkButton } from "../components/Button";
import { ConfirmButton } from "../components/ConfirmButton";
import { ConnectionTest } from "../components/ConnectionTest";
import { Failure, Note } from "../components/Note";
import { Box, Inline } from "../components/Page";
import { StateLabel } from "../components/StateLabel";
import { Tag } from "../components/Tag";
import { useAction } from "../components/useAction";
import { consolePath, HOME } from "../paths";
import { say } from "../store/outbox";
import { useTexts } from "../texts";
import { changeAgent, testAgent } from "./calls";
import { useAgentTexts } from "./texts";

/** How an agent is doing, and what to do next. */
export function AgentHealth({ agent }: { agent: Agent }) {
  const shared = useTexts();
  const texts = useAgentTexts();
  const [, navigate] = useLocation();
  const { name, enabled, is_master, status } = agent;
  const change = useAction((changes: Partial<Agent>) => changeAgent(name, changes));

  function sayHello() {
    say("default", shared.chat.hello(name));
    navigate(HOME);
  }

  async function findProblems() {
    const { detail } = await testAgent(name);
    return detail ? [detail] : [];
  }

  return (
    <Box>
      <Inline>
        <Avatar name={name} isAgent />
        <strong>{texts.types[agent.type]?.title ?? agent.type}</strong>
        {is_master && <Tag>{shared.agents.master}</Tag>}
        <StateLabel state={status.state}>{shared.agents.states[status.state]}</StateLabel>
      </Inline>
      <Advice status={status} />
      <Inline>
        {status.state === "online" && (
          <Button look="primary" onClick={sayHello}>
            {shared.chat.sayHello}
          </Button>
        )}
        {enabled && status.detail !== "starting" && (
          <ConnectionTest passed={texts.passed} findProblems={findProblems} />
        )}
        {enabled && status.has_console && <LinkButton to={consolePath(name)}>{texts.openConsole}</LinkButton>}
        {enabled && !is_master && (
          <Button look="outlined" onClick={() => change.run({ is_master: true })}>
            {texts.makeMaster}
          </Button>
        )}
        {enabled ? (
          <ConfirmButton
            label={texts.disable}
            warning={texts.disableWarning(name)}
            onConfirm={() => changeAgent(name, { enabled: false })}
          />
        ) : (
          <Button look="primary" onClick={() => change.run({ enabled: true })}>
            {texts.enable}
          </Button>
        )}
      </Inline>
      <Failure error={change.error} />
    </Box>
  );
}

function Advice({ status: { state, detail, guardian } }: Pick<Agent, "status">) {
  const texts = useAgentTexts();
  if (state === "disabled") return <Note>{texts.disabledHint}</Note>;
  if (detail === "starting") return <Note>{texts.starting}</Note>;
  if (state === "offline") {
    return (
      <div>
        <Note tone="waiting">{detail}</Note>
        <Note>{texts.offlineHint}</Note>
      </div>
    );
  }
  return (
    <>
      {guardian?.guarded === false && <Note tone="waiting">{texts.unguarded}</Note>}
      {guardian?.can_undo === false && <Note tone="waiting">{texts.noUndo}</Note>}
    </>
  );
}
