"""One WebSocket, shared by all of an agent's chats."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self
from urllib.parse import quote

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from agw_actors.backends.http import CONNECT_SECONDS, MAX_BODY_BYTES, decode, excerpt, proxy_applies
from agw_actors.backends.nanobot import wire
from agw_actors.backends.protocol import BackendError, ConnectionLost, Unreachable

_LOST = "the connection to nanobot was lost"


class Inbox(asyncio.Queue[wire.Frame | BackendError]):
    async def next(self, patience: float | None = None) -> wire.Frame:
        try:
            async with asyncio.timeout(patience):
                item = await self.get()
        except TimeoutError:
            raise ConnectionLost("nanobot stopped answering") from None
        if isinstance(item, BackendError):
            self.put_nowait(item)  # Nothing follows it, so a later read must not wait.
            raise item
        return item


class Socket:
    def __init__(self, connection: ClientConnection, upload: wire.Upload) -> None:
        self.upload = upload  # Files uploaded with it can be sent on this socket only.
        self._connection = connection
        self._topics: dict[Inbox, str] = {}
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, url: str, token: str) -> Self:
        token = quote(token, safe="")
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                connection = await connect(
                    f"{url}?client_id=agw&token={token}",
                    proxy=proxy_applies(url) or None,
                    compression=None,
                    max_size=MAX_BODY_BYTES,
                    close_timeout=1,
                )
                try:
                    return cls(connection, decode(await connection.recv(decode=False), wire.Frame).upload)
                except BaseException:
                    connection.transport.abort()
                    raise
        except InvalidStatus as error:
            status = error.response.status_code
            raise BackendError(f"{url} refused the token or the WebSocket (HTTP {status})") from error
        except (OSError, WebSocketException) as error:
            cause = excerpt(str(error).replace(token, "…")) or "no answer"
            raise Unreachable(f"cannot open a WebSocket to {url}: {cause}") from error

    @property
    def is_open(self) -> bool:
        return not self._reading.done()

    @contextmanager
    def listen(self, topic: str) -> Iterator[Inbox]:
        """The frames about one chat or one request, from now on."""
        inbox = Inbox()
        self._topics[inbox] = topic
        try:
            yield inbox
        finally:
            del self._topics[inbox]

    async def send(self, **fields: Any) -> None:
        try:
            await self._connection.send(msgspec.json.encode(fields), text=True)
        except ConnectionClosed as error:
            raise ConnectionLost(_LOST) from error

    async def close(self) -> None:
        await self._connection.close()
        await self._reading

    async def _read(self) -> None:
        failure: BackendError
        try:
            while True:
                frame = decode(await self._connection.recv(decode=False), wire.Frame)
                for inbox, topic in self._topics.items():
                    if topic in (frame.chat_id, frame.request_id):
                        inbox.put_nowait(frame)
        except ConnectionClosed:
            failure = ConnectionLost(_LOST)
        except BackendError as error:
            failure = error
            await self._connection.close()
        for inbox in self._topics:
            inbox.put_nowait(failure)
