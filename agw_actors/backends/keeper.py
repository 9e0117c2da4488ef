"""Keeps an adapter connected to its program: starts it when it is needed, and again when it has died."""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Generic, Protocol, TypeVar

from agw_actors.backends.programs import Launch, Program
from agw_actors.backends.protocol import BackendError, Host, Unreachable

_START_SECONDS = 90
_PROBE_SECONDS = 10  # The core gives up on a probe after 15.
_RETRY_SECONDS = 10  # Probes come every 2 s, and a start can take all of that in CPU.


class Closes(Protocol):
    async def close(self) -> None: ...


C = TypeVar("C", bound=Closes)


class Keeper(Generic[C]):
    def __init__(
        self, host: Host, launch: Callable[[], Launch], connect: Callable[[Program], Awaitable[C]]
    ) -> None:
        self._host = host
        self._launch = launch
        self._connect = connect
        self._program: Program | None = None
        self._connection: C | None = None
        self._starting: asyncio.Task[C | BackendError] | None = None
        self._retry_at = 0.0
        self._closed = False

    @property
    def current(self) -> C | None:
        """The connection, if the program is running now."""
        return self._connection if self._program and self._program.running else None

    async def connection(self) -> C:
        """The start goes on in the background if the caller gives up."""
        if self._closed:
            raise Unreachable("the agent's program was stopped")
        if connection := self.current:
            return connection
        if self._starting is None or (self._starting.done() and monotonic() >= self._retry_at):
            self._starting = asyncio.create_task(self._start())
        starting = self._starting
        await asyncio.wait([starting])
        outcome = (
            Unreachable("the agent's program was stopped") if starting.cancelled() else starting.result()
        )
        if isinstance(outcome, BackendError):
            raise Unreachable(str(outcome))
        return outcome

    async def probe(self) -> C:
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                return await self.connection()
        except TimeoutError:
            raise Unreachable("the agent's program is still starting") from None

    async def close(self) -> None:
        self._closed = True
        if self._starting:
            self._starting.cancel()
            await asyncio.wait([self._starting])
        await self._end()

    async def _start(self, *, second_try: bool = False) -> C | BackendError:
        await self._end()
        try:
            self._program = program = await Program.start(self._launch(), self._host)
        except BackendError as error:
            return error
        try:
            async with asyncio.timeout(_START_SECONDS):
                self._connection = await self._connect(program)
        except (BackendError, TimeoutError) as error:
            # Two OpenCodes that start at once race to set up their database, and the loser exits.
            if not (second_try or isinstance(error, TimeoutError)):
                return await self._start(second_try=True)
            await self._end()
            self._retry_at = monotonic() + _RETRY_SECONDS
            cause = str(error) or f"it did not answer within {_START_SECONDS} s"
            output = program.last_words() or "nothing"
            return BackendError(f"{program.name} did not start: {cause}. It printed: {output}")
        return self._connection

    async def _end(self) -> None:
        if self._program:
            await self._program.end()
        if self._connection:
            await self._connection.close()
        self._program = self._connection = None
