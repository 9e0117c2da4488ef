import { Link } from "wouter";
import type { Room } from "../api/types";
import { Board } from "../board/Board";
import { Button } from "../components/Button";
import { Failure, Note } from "../components/Note";
import { Placeholder } from "../components/Placeholder";
import { HOME } from "../paths";
import { ViewHeader } from "../shell/ViewHeader";
import { useGateway } from "../store/state";
import { roomName, useTexts } from "../texts";
import { Composer } from "./composer/Composer";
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
        {rooms ? <NoSuchRoom /> : <Loading />}
      </>
    );
  }
  return (
    <>
      <ViewHeader
        title={roomName(room, texts)}
        kind={room.kind === "default" ? undefined : texts.rooms.kinds[room.kind]}
      />
      {room.kind === "task" && <Board taskId={room.id} />}
      <Conversation room={room} />
      <Composer room={room} />
    </>
  );
}

function Conversation({ room }: { room: Room }) {
  const texts = useTexts();
  const { transcript, error, retry } = useTranscript(room.id);
  if (transcript) return <TranscriptView transcript={transcript} />;
  if (!error) return <Loading />;
  return (
    <Placeholder>
      <Failure error={error} />
      <Button look="outlined" onClick={retry}>
        {texts.retry}
      </Button>
    </Placeholder>
  );
}

function Loading() {
  const texts = useTexts();
  const isOffline = useGateway(({ connection }) => connection === "offline");
  return (
    <Placeholder>
      <Note>{isOffline ? texts.unreachable : texts.loading}</Note>
    </Placeholder>
  );
}

function NoSuchRoom() {
  const { rooms } = useTexts();
  return (
    <Placeholder title={rooms.missing}>
      <Note>{rooms.missingHint}</Note>
      <Link to={HOME}>{rooms.goHome}</Link>
    </Placeholder>
  );
}
