"""One WebSocket to OpenClaw, which carries the calls and the events of all sessions."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar
from uuid import uuid4

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from agw_actors.backends.http import (
    CALL_SECONDS,
    CONNECT_SECONDS,
    MAX_BODY_BYTES,
    decode,
    excerpt,
    proxy_applies,
)
from agw_actors.backends.openclaw import device, wire
from agw_actors.backends.protocol import BackendError, ConnectionLost, Unreachable

T = TypeVar("T")
Inbox = asyncio.Queue[wire.Event | None]  # None once the connection is lost.


class CallRefused(BackendError):
    """OpenClaw answered a call with an error."""

    def __init__(self, failure: wire.Failure) -> None:
        super().__init__(f"OpenClaw refused: {excerpt(failure.message)}")
        self.failure = failure


class Connection:
    def __init__(self, url: str, socket: ClientConnection) -> None:
        self._url = url
        self._socket = socket
        self._replies: dict[str, asyncio.Future[wire.Frame]] = {}
        self._inboxes: dict[Inbox, str] = {}
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, url: str, token: str, key_file: Path) -> Self:
        socket, challenge = await _dial(url)
        connection = cls(url, socket)
        try:
            await connection.call("connect", object, **device.introduction(key_file, token, challenge))
        except BaseException as error:
            await connection.close()
            if isinstance(error, CallRefused):
                raise _why_not_let_in(url, error.failure) from error
            if isinstance(error, ConnectionLost):
                raise Unreachable(str(error)) from error
            raise
        return connection

    @property
    def is_open(self) -> bool:
        return not self._reading.done()

    async def call(self, method: str, shape: type[T], /, **params: Any) -> T:
        call_id = uuid4().hex
        request = msgspec.json.encode({"type": "req", "id": call_id, "method": method, "params": params})
        reply = self._replies[call_id] = asyncio.get_running_loop().create_future()
        try:
            await self._socket.send(request, text=True)
            await asyncio.wait(
                [reply, self._reading], timeout=CALL_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        except ConnectionClosed as error:
            raise self.lost() from error
        finally:
            del self._replies[call_id]
        if not reply.done():
            raise ConnectionLost(f"{self._url} stopped answering") if self.is_open else self.lost()
        if failure := reply.result().error:
            if failure.code == "UNAVAILABLE" and failure.retryable:  # It is starting or stopping.
                raise Unreachable(f"OpenClaw is not ready: {excerpt(failure.message)}")
            raise CallRefused(failure)
        return decode(bytes(reply.result().payload), shape)

    @contextmanager
    def listen(self, session_key: str) -> Iterator[Inbox]:
        """A session's events from now on. There is no replay."""
        inbox = Inbox()
        self._inboxes[inbox] = session_key
        try:
            yield inbox
        finally:
            del self._inboxes[inbox]

    def lost(self) -> ConnectionLost:
        return ConnectionLost(f"the connection to {self._url} was lost")

    async def close(self) -> None:
        await self._socket.close()
        await asyncio.wait([self._reading])

    async def _read(self) -> None:
        try:
            while True:
                self._deliver(await self._socket.recv(decode=False))
        except ConnectionClosed:
            for inbox in self._inboxes:
                inbox.put_nowait(None)

    def _deliver(self, raw: bytes) -> None:
        try:
            frame = decode(raw, wire.Frame)
            event = wire.parse_event(frame)
        except BackendError:
            return  # It may be another client's, and the history has whatever a turn misses.
        if reply := self._replies.get(frame.id):
            if not reply.done():
                reply.set_result(frame)
        elif event:
            for inbox, session_key in self._inboxes.items():
                if session_key == event.session_key:
                    inbox.put_nowait(event)


async def _dial(url: str) -> tuple[ClientConnection, wire.Challenge]:
    try:
        socket = await connect(
            url,
            proxy=proxy_applies(url) or None,
            open_timeout=CONNECT_SECONDS,
            close_timeout=1,
            max_size=MAX_BODY_BYTES,
            compression=None,
        )
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                greeting = await socket.recv(decode=False)
            return socket, decode(bytes(decode(greeting, wire.Frame).payload), wire.Challenge)
        except BaseException:
            await socket.close()
            raise
    except ConnectionRefusedError as error:
        raise Unreachable(f"nothing is running at {url} (connection refused)") from error
    except InvalidStatus as error:
        status = error.response.status_code
        failure = Unreachable if status >= 500 else BackendError
        raise failure(f"{url} answered HTTP {status}, and not as OpenClaw's WebSocket") from error
    except (OSError, WebSocketException) as error:
        raise Unreachable(f"cannot connect to {url}: {excerpt(str(error)) or 'no answer'}") from error


def _why_not_let_in(url: str, failure: wire.Failure) -> BackendError:
    if failure.details.code == "PAIRING_REQUIRED":
        command = f"openclaw devices approve {excerpt(failure.details.request_id) or '--latest'}"
        return BackendError(f"OpenClaw has not paired with AGW yet; on its machine, run: {command}")
    if failure.details.code.startswith("AUTH_"):
        return BackendError(f"{url} refused the key: {excerpt(failure.message)}")
    return CallRefused(failure)
