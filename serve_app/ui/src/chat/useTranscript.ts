import { useEffect, useState } from "react";
import { followRoom, leaveRoom } from "../store/rooms";
import { useGateway } from "../store/state";

/** Follows the room whenever there is a socket. */
export function useTranscript(roomId: string) {
  const isRunning = useGateway(({ connection }) => connection === "running");
  const transcript = useGateway(({ transcript }) => (transcript?.roomId === roomId ? transcript : undefined));
  const [error, setError] = useState<Error>();

  useEffect(() => {
    if (!isRunning) return setError(undefined);
    if (error) return;
    const stop = new AbortController();
    followRoom(roomId, stop.signal).catch((error) => stop.signal.aborted || setError(error));
    return () => stop.abort();
  }, [roomId, isRunning, error]);

  useEffect(() => () => leaveRoom(roomId), [roomId]);

  return { transcript, error, retry: () => setError(undefined) };
}
