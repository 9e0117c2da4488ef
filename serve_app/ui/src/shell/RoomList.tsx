import { Hash, ListTodo, MessageCircle, MessagesSquare, Plus } from "lucide-react";
import { useRef, useState } from "react";
import type { Room } from "../api/types";
import { IconButton } from "../components/Button";
import { Note } from "../components/Note";
import { TaskStatusLabel } from "../components/TaskStatusLabel";
import { roomPath } from "../paths";
import { roomName, useTexts } from "../texts";
import { NewTaskForm } from "./NewTaskForm";
import { LinkRow, Remark, Section } from "./Section";

const ICONS = { default: <Hash />, chat: <MessageCircle />, topic: <MessagesSquare />, task: <ListTodo /> };

export function RoomList({ rooms }: { rooms: Room[] }) {
  const texts = useTexts();
  const { default: group, chat, topic, task } = Object.groupBy(rooms, ({ kind }) => kind);
  return (
    <nav aria-label={texts.rooms.title}>
      <RoomLinks rooms={group} />
      {chat && (
        <Section title={texts.rooms.chats}>
          <RoomLinks rooms={chat} />
        </Section>
      )}
      {topic && (
        <Section title={texts.rooms.topics}>
          <RoomLinks rooms={topic} />
        </Section>
      )}
      <Tasks tasks={task} />
    </nav>
  );
}

function Tasks({ tasks }: { tasks?: Room[] }) {
  const texts = useTexts();
  const [isNaming, setIsNaming] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);

  function close() {
    setIsNaming(false);
    opener.current?.focus();
  }

  const add = (
    <IconButton
      ref={opener}
      icon={Plus}
      label={texts.rooms.newTask}
      aria-expanded={isNaming}
      onClick={() => setIsNaming(!isNaming)}
    />
  );
  return (
    <Section title={texts.rooms.tasks} action={add}>
      {isNaming && <NewTaskForm onClose={close} />}
      {!isNaming && !tasks && (
        <Remark>
          <Note>{texts.rooms.noTasks}</Note>
        </Remark>
      )}
      <RoomLinks rooms={tasks?.toReversed()} />
    </Section>
  );
}

function RoomLinks({ rooms = [] }: { rooms?: Room[] }) {
  const texts = useTexts();
  return rooms.map((room) => (
    <LinkRow key={room.id} to={roomPath(room.id)} icon={ICONS[room.kind]} name={roomName(room, texts)}>
      {room.kind === "task" && <TaskStatusLabel taskId={room.id} />}
    </LinkRow>
  ));
}
