"""One chat on the socket: what is sent to it, and whether it is busy."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

from agw_actors.backends.http import CALL_SECONDS
from agw_actors.backends.nanobot import wire
from agw_actors.backends.nanobot.api import Api, checked
from agw_actors.backends.nanobot.socket import Inbox, Socket
from agw_actors.backends.protocol import BackendError

_SETTLE_SECONDS = 2
_STOP_TRIES = 10
_STOPS_TO_BE_SURE = 2  # The first may have overtaken its prompt.


class Chat:
    def __init__(self, chat_id: str, socket: Socket, inbox: Inbox) -> None:
        self.id = chat_id
        self.socket = socket
        self.is_stored = False
        self.live_turn: str | None = None
        self.failure = ""  # Why its latest turn failed.
        self._inbox = inbox
        self._cancelled = False
        self._accepted: set[str | None] = set()

    async def attach(self) -> None:
        """The chat's state follows `attached`, with no mark at its end. A second `attached` serves as one."""
        await self.socket.send(type="attach", chat_id=self.id)
        await self.socket.send(type="attach", chat_id=self.id)
        recovery = (await self._read_until_attached()).recovery_state or wire.Recovery()
        self.live_turn, self.failure = None, recovery.failure_detail or recovery.reason or ""
        await self._read_until_attached()

    async def say(self, turn_id: str, text: str, media: Sequence[dict[str, str]] = ()) -> None:
        # Without `webui`, frames name no turn and the thread leaves the message out.
        await self.socket.send(
            type="message", chat_id=self.id, turn_id=turn_id, content=text, media=media, webui=True
        )

    async def next_frame(self, patience: float | None = None) -> wire.Frame:
        frame = await self._inbox.next(patience)
        match frame:
            case wire.Frame(event="error"):
                raise BackendError(f"nanobot refused the message: {frame.reason or frame.detail}")
            case wire.Frame(event="message_accepted"):
                self._accepted.add(frame.turn_id)
            case wire.Frame(event="goal_state"):
                self.is_stored = True
            case wire.Frame(event="goal_status"):
                self.live_turn = (frame.turn_id or "") if frame.status == "running" else None
            case wire.Frame(event="turn_end", outcome="cancelled"):
                self._cancelled = True
            case wire.Frame(event="recovery_state"):
                self.failure = frame.failure_detail or frame.reason or ""
        return frame

    async def settle(self) -> None:
        """Waits a moment for the chat to go idle, which it does a little after a turn's end."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_SETTLE_SECONDS):
                while self.live_turn is not None:
                    await self.next_frame()

    async def stop(self) -> bool:
        """Says whether that cut a turn short. If one still reads as live, nanobot has dropped it."""
        outlived: Counter[str] = Counter()
        for _ in range(_STOP_TRIES):
            if (turn := self.live_turn) is None:
                return self._cancelled
            # A prompt that is stopped before its turn begins reads as running until nanobot restarts.
            if outlived[turn] == _STOPS_TO_BE_SURE:
                return True
            await self.say(stop := uuid4().hex, "/stop")
            await self.settle()
            await self.attach()
            outlived[turn] += stop in self._accepted
        raise BackendError(f"nanobot did not stop the turn within {_STOP_TRIES * _SETTLE_SECONDS} s")

    async def _read_until_attached(self) -> wire.Frame:
        while (frame := await self.next_frame(CALL_SECONDS)).event != "attached":
            pass
        return frame


@asynccontextmanager
async def attached(api: Api, chat_id: str) -> AsyncIterator[Chat]:
    socket = await api.socket()
    with socket.listen(checked(chat_id)) as inbox:
        chat = Chat(chat_id, socket, inbox)
        await chat.attach()
        yield chat
