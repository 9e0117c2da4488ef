"""A running turn's questions, while they wait for a person."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from agw_actors.actors.agent.link import Link
from agw_actors.backends.protocol import Asks, Unreachable
from agw_actors.domain.events import Decision
from agw_actors.domain.stream import Ask

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1
_MARGIN = 0.9  # Of the backend's own deadline: the turn is parked before the backend decides by itself.


class Waiting:
    def __init__(
        self, link: Link, seconds: float, park: Callable[[], Awaitable[None]], resume: Callable[[], None]
    ) -> None:
        self._link = link
        self._seconds = seconds
        self._park = park
        self._resume = resume
        self._open: dict[str, tuple[Ask, asyncio.Task[None]]] = {}
        self._replies: set[asyncio.Task[None]] = set()

    def __bool__(self) -> bool:
        return bool(self._open)

    def add(self, ask: Ask) -> None:
        if ask.id not in self._open:
            seconds = min(self._seconds, _MARGIN * ask.seconds) if ask.seconds is not None else self._seconds
            self._open[ask.id] = (ask, asyncio.create_task(self._park_after(seconds)))

    def drop(self, ask_id: str) -> Ask | None:
        if (entry := self._open.pop(ask_id, None)) is None:
            return None
        entry[1].cancel()
        return entry[0]

    def decide(self, decision: Decision) -> None:
        """Each ask is answered once at most, however often its decision comes."""
        if ask := self.drop(decision.ask_id):
            self._replies.add(asyncio.create_task(self._reply(ask, decision)))
            self._resume()

    def clear(self) -> None:
        for task in (*self._replies, *(timer for _, timer in self._open.values())):
            task.cancel()
        self._open.clear()

    async def _park_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        while True:  # The ledger may not have the question yet. Once the turn is stopped, this is cancelled.
            await self._park()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _reply(self, ask: Ask, decision: Decision) -> None:
        while isinstance(backend := self._link.backend, Asks):
            try:
                return await (backend.grant if decision.granted else backend.refuse)(ask, decision.text)
            except Unreachable:  # It certainly did not arrive, so sending it again is safe.
                await asyncio.sleep(_RETRY_SECONDS)
            except Exception as error:  # The turn re-attaches and asks again, or falls silent and is stopped.
                log.warning("An answer may not have reached the backend: %s", self._link.cause(error))
                return None
        return None
