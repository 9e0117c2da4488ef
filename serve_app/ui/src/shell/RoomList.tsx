import { Hash, ListTodo, MessageCircle, MessagesSquare, Plus } from "lucide-react";
import { useRef, useState } from "react";
import type { Room } from "../api/types";
import { IconButton } from "../components/Button";
import { Note } from "../components/Note";
import { Tag } from "../components/Tag";
import { TaskStatusLabel } from "../components/TaskStatusLabel";
import { roomPath } from "../paths";
import { useGateway } from "../store/state";
import { roomName, useTexts } from "../texts";
import { NewTaskForm } from "./NewTaskForm";
import { LinkRow, Remark, Section } from "./Section";

export const ROOM_ICONS = {
  default: <Hash />,
  chat: <MessageCircle />,
  topic: <MessagesSquare />,
  task: <ListTodo />,
};

export function RoomList({ rooms }: { rooms: Room[] }) {
  const texts = useTexts();
  const { default: group, chat, topic, task } = Object.groupBy(rooms, ({ kind }) => kind);
  return (
    <nav aria-label={texts.rooms.title}>
      <Section title={texts.rooms.chats}>
        <RoomLinks rooms={group} />
        <RoomLinks rooms={chat} />
      </Section>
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
  return rooms.map((room) => <RoomLink key={room.id} room={room} />);
}

function RoomLink({ room }: { room: Room }) {
  const texts = useTexts();
  const isUnread = useGateway(({ unread }) => unread.includes(room.id));
  const asks = useGateway(({ questions }) => questions.some(({ task_id }) => task_id === room.id));
  return (
    <LinkRow
      to={roomPath(room.id)}
      icon={ROOM_ICONS[room.kind]}
      name={roomName(room, texts)}
      isUnread={isUnread}
    >
      {isUnread && !asks && <Tag>{texts.rooms.unread}</Tag>}
      {asks ? <Tag tone="waiting">{texts.rooms.asks}</Tag> : <TaskStatusLabel taskId={room.id} />}
    </LinkRow>
  );
}
