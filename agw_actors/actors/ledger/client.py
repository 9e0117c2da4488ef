"""How everybody else talks to the ledger."""

import asyncio
import logging
import uuid
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from itertools import groupby
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.actors.ledger.batches import Batcher
from agw_actors.domain.errors import Unavailable
from agw_actors.domain.events import Addressed, Event, TurnEvent
from agw_actors.store.database import Database
from agw_actors.usecases.transaction import Transaction

log = logging.getLogger(__name__)

P = ParamSpec("P")
R = TypeVar("R")

_PATIENCE_SECONDS = 15  # Ray restarts a killed ledger in about three.
_RETRY_SECONDS = 0.25
_MOST_CALLS = 256
_MOST_PREVIEWS = 10_000

Preview = tuple[tuple[str, ...], TurnEvent]  # Its topics, and the event.


class Call(Struct, frozen=True):
    """A use case or a query, with its arguments. The function travels by name."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]

    def __call__(self, first: Transaction | Database) -> Any:
        return self.function(first, *self.arguments, **self.keywords)


class LedgerPort(Protocol):
    """The ledger, in this process or behind Ray. Any call may raise `ConnectionError`, having run or not."""

    async def commit(self, calls: list[Call]) -> list[Any]: ...
    async def read(self, call: Call) -> Any: ...
    async def publish(self, previews: list[Addressed]) -> None: ...
    async def poll(self, topic: str, follower: str) -> list[Event]: ...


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
        while True:
            try:
                return await self.run(use_case, *args, **kwargs)
            except Unavailable as error:
                log.warning("%s Trying again.", error)
                await asyncio.sleep(4 * _RETRY_SECONDS)

    async def read(
        self, query: Callable[Concatenate[Database, P], R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R:
        result: R = await _patiently(self._port.read, Call(query, args, kwargs))
        return result

    def preview(self, topics: tuple[str, ...], event: TurnEvent) -> asyncio.Future[None]:
        """The future tells when it has been published, or lost."""
        return self._previews.submit((topics, event))

    async def follow(self, topic: str) -> AsyncGenerator[list[Event], None]:
        """Starts with `Missed`. While the ledger answers, a list comes every few seconds, if only empty."""
        while True:
            follower = uuid.uuid4().hex  # A poll that failed may have lost events, so it starts over.
            with suppress(ConnectionError):
                while True:
                    yield await self._port.poll(topic, follower)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _commit(self, calls: list[Call]) -> list[Any]:
        results: list[Any] = await _patiently(self._port.commit, calls)
        return results

    async def _publish(self, previews: list[Preview]) -> list[None]:
        with suppress(ConnectionError):
            await self._port.publish(
                [(topic, event) for topics, event in _merged(previews) for topic in topics]
            )
        return [None] * len(previews)


async def _patiently(method: Callable[[Any], Any], argument: object) -> Any:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while True:
                with suppress(ConnectionError):
                    return await method(argument)
                await asyncio.sleep(_RETRY_SECONDS)
    except TimeoutError:
        raise Unavailable("The ledger does not answer.") from None


def _merged(previews: list[Preview]) -> list[Preview]:
    """Joins each turn's neighbouring deltas."""
    merged: list[Preview] = []
    by_turn = sorted(previews, key=lambda preview: preview[1].turn_id)
    for (_, kind), group in groupby(by_turn, lambda preview: (preview[1].turn_id, preview[1].kind)):
        run = list(group)
        if kind in ("text", "reasoning"):
            topics, first = run[0]
            run = [(topics, replace(first, text="".join(event.text or "" for _, event in run)))]
        merged += run
    return merged
