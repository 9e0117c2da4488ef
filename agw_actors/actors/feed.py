"""The feed: each follower's queue of events, emptied by long polls."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from agw_actors.domain.events import Missed

T = TypeVar("T")

POLL_SECONDS = 3
_FORGET_SECONDS = 60
_MOST_EVENTS = 20_000


@dataclass
class _Follower(Generic[T]):
    polled_at: float
    events: list[T | Missed] = field(default_factory=list)
    has_events: asyncio.Event = field(default_factory=asyncio.Event)


class Feed(Generic[T]):
    """A follower that falls too far behind is forgotten, and is told so by its next poll."""

    def __init__(self) -> None:
        self._topics: dict[str, dict[str, _Follower[T]]] = {}
        self._began_at = time.monotonic()
        self._polled_at: dict[str, float] = {}  # By topic.

    def publish(self, events: Iterable[tuple[str, T]]) -> None:
        stale = time.monotonic() - _FORGET_SECONDS
        for topic, event in events:
            followers = self._topics.get(topic, {})
            for name, follower in list(followers.items()):
                if len(follower.events) >= _MOST_EVENTS or follower.polled_at < stale:
                    del followers[name]
                else:
                    follower.events.append(event)
                    follower.has_events.set()

    def seconds_unpolled(self, topic: str) -> float:
        return time.monotonic() - self._polled_at.get(topic, self._began_at)

    async def poll(self, topic: str, name: str) -> list[T | Missed]:
        self._polled_at[topic] = time.monotonic()
        followers = self._topics.setdefault(topic, {})
        follower = followers.get(name)
        if follower is None:
            followers[name] = _Follower(time.monotonic())
            return [Missed()]
        follower.polled_at = time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_SECONDS):
                await follower.has_events.wait()
        follower.has_events.clear()
        events, follower.events = follower.events, []
        return events
