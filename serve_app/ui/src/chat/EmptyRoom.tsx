import { Plus } from "lucide-react";
import { useIsAdmin } from "../api/client";
import { Button, LinkButton } from "../components/Button";
import { Note } from "../components/Note";
import { Placeholder } from "../components/Placeholder";
import { newAgentPath } from "../paths";
import { say } from "../store/outbox";
import { useAgents } from "../store/status";
import { useTaskStatus } from "../store/tasks";
import { useTexts } from "../texts";

export function EmptyRoom({ roomId }: { roomId: string }) {
  const { chat } = useTexts();
  const agents = useAgents();
  const isTask = useTaskStatus(roomId) !== undefined;
  const master = agents.find(({ is_master }) => is_master);
  if (isTask && master) {
    return (
      <Placeholder title={chat.emptyTask}>
        <Note>{chat.emptyTaskHint(master.name)}</Note>
        <Note>{chat.emptyHint}</Note>
      </Placeholder>
    );
  }
  return (
    <Placeholder title={chat.empty}>
      <Note>{chat.emptyHint}</Note>
      {master && <Note>{chat.masterHint(master.name)}</Note>}
      {master && (
        <Button look="outlined" onClick={() => say(roomId, chat.hello(master.name))}>
          {chat.sayHello}
        </Button>
      )}
    </Placeholder>
  );
}

export function NoAgents() {
  const { agents } = useTexts();
  if (!useIsAdmin()) return <Placeholder title={agents.none}>{null}</Placeholder>;
  return (
    <Placeholder title={agents.none}>
      <Note>{agents.noneHint}</Note>
      <LinkButton look="primary" to={newAgentPath()}>
        <Plus />
        {agents.addFirst}
      </LinkButton>
    </Placeholder>
  );
}
