import { Note } from "../components/Note";
import { Placeholder } from "../components/Placeholder";
import { Snippet } from "../components/Snippet";
import { useAgents } from "../store/status";
import { useTaskStatus } from "../store/tasks";
import { useTexts } from "../texts";

const ADD_AGENT = "agw agent add coder --type opencode --endpoint http://127.0.0.1:4096 --master";

export function EmptyRoom({ roomId }: { roomId: string }) {
  const { chat } = useTexts();
  const agents = useAgents();
  const isTask = useTaskStatus(roomId) !== undefined;
  const master = agents.find(({ is_master }) => is_master);
  if (agents.length === 0) {
    return (
      <Placeholder title={chat.noAgents}>
        <Note>{chat.noAgentsHint}</Note>
        <Snippet>{ADD_AGENT}</Snippet>
      </Placeholder>
    );
  }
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
    </Placeholder>
  );
}
