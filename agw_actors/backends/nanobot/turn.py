"""Following one turn to its end."""

from collections.abc import AsyncGenerator
from contextlib import suppress

from agw_actors.backends.http import StatusError
from agw_actors.backends.nanobot import wire
from agw_actors.backends.nanobot.answer import Answer
from agw_actors.backends.nanobot.api import Api
from agw_actors.backends.nanobot.chat import Chat
from agw_actors.backends.protocol import ConnectionLost, Interrupted, NeverArrived, Unreachable
from agw_actors.domain.stream import Alive, BackendEvent

_STORED_EVENTS = ("stream_end", "reasoning_end", "message", "turn_end")


class Turn:
    def __init__(self, api: Api, chat: Chat, turn_id: str) -> None:
        self._api = api
        self._chat = chat
        self._id = turn_id
        self._answer = Answer()

    async def follow(self) -> AsyncGenerator[BackendEvent, None]:
        """A turn that has been heard from its start."""
        while True:
            frame = await self._next_frame()
            for event in await self._show(frame) or [Alive()]:
                yield event
            if frame.event == "turn_end":
                return

    async def catch_up(self) -> AsyncGenerator[BackendEvent, None]:
        """Missed deltas are never sent again, so this reads each step from the thread once it is whole."""
        was_live = self._chat.live_turn == self._id  # Before the thread is read, or its end could be missed.
        shown = 0
        while True:
            stored = [frame for frame in await self._api.thread(self._chat.id) if frame.turn_id == self._id]
            if not (was_live or stored):
                raise NeverArrived("nanobot never received the prompt")
            for frame in stored:
                if frame.turn_seq > shown and frame.event in _STORED_EVENTS:
                    shown = frame.turn_seq
                    for event in await self._show(frame):
                        yield event
                if frame.event == "turn_end":
                    return
            if not was_live:
                raise Interrupted("nanobot dropped the turn before its end")
            while (frame := await self._next_frame()).event not in _STORED_EVENTS:
                yield Alive()
            was_live = frame.event != "turn_end"

    async def _next_frame(self) -> wire.Frame:
        while (frame := await self._chat.next_frame()).turn_id != self._id:
            pass
        return frame

    async def _show(self, frame: wire.Frame) -> list[BackendEvent]:
        if frame.event == "turn_end":
            if frame.outcome == "interrupted":
                raise Interrupted("nanobot was restarted during the turn")
            if frame.outcome == "failed":
                await self._chat.settle()  # The reason comes after the end.
            return [self._answer.conclude(frame, self._chat.failure)]
        events = list(self._answer.hear(frame))
        for media in frame.media_urls if frame.is_reply else ():
            try:
                with suppress(StatusError):  # A file that is gone does not undo the answer.
                    events.append(await self._api.download(media))
            except Unreachable as error:
                raise ConnectionLost(str(error)) from error
        return events
