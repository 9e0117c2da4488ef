"""Requests and replies between two processes of one machine, over a Unix socket.

A call through Ray takes a millisecond, and a first token waits for two.
"""

import asyncio
import itertools
import secrets
import struct
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

_HEADER = struct.Struct("!QQ")  # The call's number, and the size of what follows.
_ENDINGS = (asyncio.IncompleteReadError, OSError)
_GONE = "The other process has gone."


@dataclass(frozen=True)
class Entrance:
    """It is told only through Ray, so that the socket is closed to all who lack Ray's token."""

    path: Path
    key: bytes = field(default_factory=secrets.token_bytes, repr=False)


async def serve(entrance: Entrance, answer: Callable[[bytes], Awaitable[bytes]]) -> None:
    async def serve_caller(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        async def reply(number: int, request: bytes) -> None:
            _write(writer, number, await answer(request))

        with closing(writer), suppress(*_ENDINGS):
            if secrets.compare_digest(await reader.readexactly(len(entrance.key)), entrance.key):
                async with asyncio.TaskGroup() as replies:
                    async for number, request in _read(reader):
                        replies.create_task(reply(number, request))

    server = await asyncio.start_unix_server(serve_caller, entrance.path)
    await server.serve_forever()


class Shortcut:
    """The calling end of one connection."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._numbers = itertools.count()
        self._awaited: dict[int, asyncio.Future[bytes]] = {}
        self._reading = asyncio.create_task(self._take_replies(reader))

    @classmethod
    async def to(cls, entrance: Entrance) -> "Shortcut":
        reader, writer = await asyncio.open_unix_connection(entrance.path)
        writer.write(entrance.key)
        return cls(reader, writer)

    @property
    def is_open(self) -> bool:
        return not self._reading.done()

    async def send(self, request: bytes) -> bytes:
        """Raises `ConnectionError` if the other end goes before it has replied."""
        if not self.is_open:
            raise ConnectionError(_GONE)
        number = next(self._numbers)
        self._awaited[number] = asyncio.get_running_loop().create_future()
        _write(self._writer, number, request)
        return await self._awaited[number]

    async def _take_replies(self, reader: asyncio.StreamReader) -> None:
        with closing(self._writer):
            async for number, reply in _read(reader):
                if not (awaited := self._awaited.pop(number)).cancelled():
                    awaited.set_result(reply)
        for awaited in self._awaited.values():
            if not awaited.cancelled():
                awaited.set_exception(ConnectionError(_GONE))


def _write(writer: asyncio.StreamWriter, number: int, body: bytes) -> None:
    if not writer.is_closing():
        writer.writelines([_HEADER.pack(number, len(body)), body])


async def _read(reader: asyncio.StreamReader) -> AsyncIterator[tuple[int, bytes]]:
    with suppress(*_ENDINGS):
        while True:
            number, size = _HEADER.unpack(await reader.readexactly(_HEADER.size))
            yield number, await reader.readexactly(size)
