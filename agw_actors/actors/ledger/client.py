"""How everybody else talks to the ledger."""

import asyncio
import logging
import uuid
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from typing import Any, Concatenate, Literal, ParamSpec, Protocol, TypeVar

from msgspec import Struct

from agw_actors.actors.ledger.batches import Batcher
from agw_actors.domain.errors import Unavailable
from agw_actors.domain.events import Addressed, Event
from agw_actors.store.database import Database
from agw_actors.usecases.transaction import Transaction

log = logging.getLogger(__name__)

P = ParamSpec("P")
R = TypeVar("R")
Lane = Literal["look-up", "analysis", "copy"]

_PATIENCE_SECONDS = 15  # Ray restarts a killed ledger in about three.
_RETRY_SECONDS = 0.25
_MOST_CALLS = 256
_MOST_PREVIEWS = 10_000


class Call(Struct, frozen=True):
    """A use case or a query, with its arguments. The function travels by name."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]

    def __call__(self, first: Transaction | Database) -> Any:
        return self.function(first, *self.arguments, **self.keywords)


class LedgerPort(Protocol):
    """The ledger, in this process or another. Any call may raise `ConnectionError`, having run or not."""

    async def commit(self, calls: list[Call]) -> list[Any]: ...
    async def read(self, call: Call, lane: Lane) -> Any: ...
    async def publish(self, previews: list[Addressed]) -> None: ...
    async def poll(self, topic: str, follower: str) -> list[Event]: ...
    async def seconds_unpolled(self, topic: str) -> float: ...


class LedgerClient:
    def __init__(self, port: LedgerPort) -> None:
        self._port = port
        self._calls = Batcher(self._commit, _MOST_CALLS)
        self._previews = Batcher(self._publish, _MOST_PREVIEWS)

    async def run(
        self, use_case: Callable[Concatenate[Transaction, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Returns once it is on disk. Raises what the use case raised, or `Unavailable`."""
        result: R = await self._calls.submit(Call(use_case, args, kwargs))
        if isinstance(result, Exception):
            raise result
        return result

    async def insist(
        self, use_case: Callable[Concatenate[Transaction, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Like `run`, but waits for as long as the ledger is unavailable."""
        cause = ""
        while True:
            try:
                return await self.run(use_case, *args, **kwargs)
            except Unavailable as error:
                if cause != (cause := str(error)):
                    log.warning("%s. Trying again until it works.", cause.rstrip("."))
                await asyncio.sleep(4 * _RETRY_SECONDS)

    async def read(
        self, query: Callable[Concatenate[Database, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        result: R = await _patiently(self._port.read, Call(query, args, kwargs), "look-up")
        return result

    async def analyse(
        self, query: Callable[Concatenate[Database, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Like `read`, for a query that may scan all history."""
        result: R = await self._read_once(Call(query, args, kwargs), "analysis")
        return result

    async def copy(
        self, job: Callable[Concatenate[Database, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Like `read`, for work on files that takes as long as it takes."""
        result: R = await self._read_once(Call(job, args, kwargs), "copy")
        return result

    def preview(self, previews: list[Addressed]) -> asyncio.Future[None]:
        """The future tells when they have been published, or lost."""
        return self._previews.submit(previews)

    def preview_with_next_commit(self, previews: list[Addressed]) -> None:
        """They are published before the events of any later use case, and cost no call of their own."""
        self._calls.submit(Call(_relay, (previews,), {}))

    async def follow(self, topic: str) -> AsyncGenerator[list[Event], None]:
        """Starts with `Missed`. While the ledger answers, a list comes every few seconds, if only empty."""
        while True:
            follower = uuid.uuid4().hex  # A poll that failed may have lost events, so it starts over.
            with suppress(ConnectionError):
                while True:
                    yield await self._port.poll(topic, follower)
            await asyncio.sleep(_RETRY_SECONDS)

    async def seconds_unpolled(self, topic: str) -> float:
        """How long nobody has followed it, at least."""
        try:
            return await self._port.seconds_unpolled(topic)
        except ConnectionError:
            return 0

    async def _read_once(self, call: Call, lane: Lane) -> Any:
        try:
            return await self._port.read(call, lane)
        except ConnectionError:
            raise Unavailable("The ledger does not answer.") from None

    async def _commit(self, calls: list[Call]) -> list[Any]:
        results: list[Any] = await _patiently(self._port.commit, calls)
        return results

    async def _publish(self, batches: list[list[Addressed]]) -> list[None]:
        with suppress(ConnectionError):
            await self._port.publish([preview for previews in batches for preview in previews])
        return [None] * len(batches)


async def _patiently(method: Callable[..., Any], *arguments: object) -> Any:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while True:
                with suppress(ConnectionError):
                    return await method(*arguments)
                await asyncio.sleep(_RETRY_SECONDS)
    except TimeoutError:
        raise Unavailable("The ledger does not answer.") from None


def _relay(tx: Transaction, previews: list[Addressed]) -> None:
    tx.events += previews
