import type { Room } from "../api/types";
import { Board } from "../board/Board";
import { Loaded, Loading } from "../components/Loaded";
import { ViewHeader } from "../shell/ViewHeader";
import { RulesButton } from "../steering/RulesButton";
import { useGateway } from "../store/state";
import { roomName, useTexts } from "../texts";
import { SpeechToggle } from "../voice/SpeechToggle";
import { Composer } from "./composer/Composer";
import { MissingRoom } from "./MissingRoom";
import { TaskActions } from "./TaskActions";
import { TranscriptView } from "./TranscriptView";
import { useTranscript } from "./useTranscript";

export function ChatView({ roomId }: { roomId: string }) {
  const texts = useTexts();
  const rooms = useGateway(({ rooms }) => rooms);
  const room = rooms?.find(({ id }) => id === roomId);
  if (!room) {
    return (
      <>
        <ViewHeader />
        {rooms ? <MissingRoom roomId={roomId} /> : <Loading />}
      </>
    );
  }
  return (
    <>
      <ViewHeader
        title={roomName(room, texts)}
        kind={room.kind === "default" ? undefined : texts.rooms.kinds[room.kind]}
        actions={
          <>
            {room.kind === "task" && <TaskActions task={room} />}
            <RulesButton roomId={room.id} />
            <SpeechToggle roomId={room.id} />
          </>
        }
      />
      {room.kind === "task" && <Board taskId={room.id} />}
      <Conversation room={room} />
      <Composer room={room} />
    </>
  );
}

function Conversation({ room }: { room: Room }) {
  const { transcript, error, retry } = useTranscript(room.id);
  return (
    <Loaded from={{ data: transcript, error, mutate: retry }}>
      {(transcript) => <TranscriptView transcript={transcript} />}
    </Loaded>
  );
}
