"""The one WebSocket, which carries AGW's calls and WeCom's callbacks."""

import asyncio
import json
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NoReturn

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from agw_actors.channels.protocol import CannotPost, SendError, StayAway, TryAgain
from agw_actors.channels.wecom.settings import WecomSettings

Frame = dict[str, Any]

PING_SECONDS = 30.0
REPLY_SECONDS = 15.0
EVICTED_SECONDS = 300.0

_MOST_CALLBACKS = 10_000
_PASSING = {
    -1: "the system is busy",
    6000: "the message was being changed",
    45009: "the bot is over its rate limit",
    846607: "the chat is over its rate limit, or has never written to the bot",
    846609: "the connection is not subscribed",
}


class Link:
    def __init__(self, settings: WecomSettings) -> None:
        self.calls = 0
        self.last_pong_at: float | None = None
        # WeCom neither waits for an acknowledgement nor sends again, so these outlast a connection.
        self.callbacks: asyncio.Queue[Frame] = asyncio.Queue(_MOST_CALLBACKS)
        self._settings = settings
        self._socket: ClientConnection | None = None
        self._replies: dict[str, asyncio.Future[Frame]] = {}

    @asynccontextmanager
    async def subscribed(self) -> AsyncIterator[None]:
        """Its body is ended, with the reason, when the connection is."""
        try:
            async with (
                connect(self._settings.url, ping_interval=None, close_timeout=1) as socket,
                asyncio.TaskGroup() as tasks,
            ):
                tasks.create_task(self._keep_reading(socket))
                await self._subscribe(socket)
                self._socket = socket
                tasks.create_task(self._keep_pinging(socket))
                yield
        except (ExceptionGroup, WebSocketException, OSError) as failure:
            cause = failure.exceptions[0] if isinstance(failure, ExceptionGroup) else failure
            if isinstance(cause, SendError):
                raise cause from None
            raise TryAgain(
                f"the connection to {self._settings.url} failed ({type(cause).__name__})"
            ) from None
        finally:
            self._socket = None
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_result({"errcode": 846609})

    async def call(self, command: str, body: Frame, request_id: str | None = None) -> Frame:
        """A response to a callback goes under the callback's `request_id`."""
        if self._socket is None:
            raise TryAgain("WeCom is not connected")
        self.calls += 1
        return await self._call(self._socket, command, body, request_id)

    async def _call(
        self, socket: ClientConnection, command: str, body: Frame | None, request_id: str | None = None
    ) -> Frame:
        request_id = request_id or f"{command}_{uuid.uuid4().hex}"
        frame = {"cmd": command, "headers": {"req_id": request_id}} | ({"body": body} if body else {})
        self._replies[request_id] = awaited = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(REPLY_SECONDS):
                await socket.send(json.dumps(frame))
                reply = await awaited
        except (TimeoutError, WebSocketException):
            raise TryAgain(f"WeCom did not answer {command}") from None
        finally:
            self._replies.pop(request_id, None)
        if code := reply.get("errcode"):
            if code in _PASSING:
                raise TryAgain(f"WeCom: {_PASSING[code]} ({code})")
            raise SendError(f"WeCom: {reply.get('errmsg')} ({code})")
        return reply.get("body") or {}

    async def _subscribe(self, socket: ClientConnection) -> None:
        try:
            await self._call(
                socket, "aibot_subscribe", {"bot_id": self._settings.bot_id, "secret": self._settings.secret}
            )
        except TryAgain:
            raise
        except SendError as refusal:
            raise CannotPost(f"The bot id or secret is refused. {refusal}") from None

    async def _keep_pinging(self, socket: ClientConnection) -> NoReturn:
        while True:
            await asyncio.sleep(PING_SECONDS)
            await self._call(socket, "ping", None)
            self.last_pong_at = time.time()

    async def _keep_reading(self, socket: ClientConnection) -> NoReturn:
        while True:
            match json.loads(await socket.recv()):
                case {"body": {"event": {"eventtype": "disconnected_event"}}}:
                    # Coming back at once would only evict the other in turn.
                    raise StayAway("Another program has connected as this bot", EVICTED_SECONDS)
                case {"cmd": "aibot_msg_callback" | "aibot_event_callback"} as callback:
                    await self.callbacks.put(callback)
                case {"headers": {"req_id": str(request_id)}} as reply:
                    if (awaited := self._replies.get(request_id)) and not awaited.done():
                        awaited.set_result(reply)
