"""One event stream for all of a workspace's turns. It stays open between them, and has no replay."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager, suppress

from agw_actors.backends.opencode import wire
from agw_actors.backends.protocol import ConnectionLost
from agw_actors.backends.sse import NamedData


class Subscription:
    def __init__(self) -> None:
        self._events: list[wire.Event] = []
        self._error: Exception | None = None
        self._news = asyncio.Event()

    async def events(self, timeout: float) -> list[wire.Event]:
        """Those that have come, or none if the time is up first."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await self._news.wait()
        events, self._events = self._events, []
        if self._error is None:
            self._news.clear()
        elif not events:
            raise self._error
        return events

    def tell(self, events: list[wire.Event], error: Exception | None = None) -> None:
        self._events += events
        self._error = error
        self._news.set()


class EventStream:
    def __init__(self, reads: AsyncGenerator[list[NamedData], None]) -> None:
        """`reads` has given its greeting, so from here on nothing is missed."""
        self._subscriptions: set[Subscription] = set()
        self._idle: set[str] = set()
        self._reading = asyncio.create_task(self._read(reads))

    @property
    def is_open(self) -> bool:
        return not self._reading.done()

    @property
    def is_followed(self) -> bool:
        return bool(self._subscriptions)

    def saw_going_idle(self, session_id: str) -> bool:
        """Such a session belongs to this workspace, and has no turn running."""
        return session_id in self._idle

    @contextmanager
    def subscribe(self) -> Iterator[Subscription]:
        subscription = Subscription()
        if not self.is_open:
            subscription.tell([], ConnectionLost("OpenCode closed its event stream"))
        self._subscriptions.add(subscription)
        try:
            yield subscription
        finally:
            self._subscriptions.remove(subscription)

    async def close(self) -> None:
        self._reading.cancel()
        await asyncio.wait([self._reading])

    async def _read(self, reads: AsyncGenerator[list[NamedData], None]) -> None:
        ending: Exception = ConnectionLost("OpenCode closed its event stream")
        try:
            async with aclosing(reads):
                async for read in reads:
                    self._tell([event for _, data in read if (event := wire.parse_event(data))])
        except Exception as error:
            ending = error
        finally:
            for subscription in self._subscriptions:
                subscription.tell([], ending)

    def _tell(self, events: list[wire.Event]) -> None:
        for event in events:
            if isinstance(event, wire.StatusChanged):
                (self._idle.add if event.status.type == "idle" else self._idle.discard)(event.session_id)
        for subscription in self._subscriptions if events else ():
            subscription.tell(events)
