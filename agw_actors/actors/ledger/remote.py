"""The ledger as seen from another process."""

from typing import Any

from agw_actors.actors.calls import RemoteWithShortcut
from agw_actors.actors.ledger.client import Call, Lane
from agw_actors.domain.events import Addressed, Event

LEDGER = "ledger"


class RemoteLedger:
    def __init__(self) -> None:
        self._call = RemoteWithShortcut(LEDGER).call

    async def commit(self, calls: list[Call]) -> list[Any]:
        results: list[Any] = await self._call("commit", calls)
        return results

    async def read(self, call: Call, lane: Lane) -> Any:
        return await self._call("read", call, lane)

    async def publish(self, previews: list[Addressed]) -> None:
        await self._call("publish", previews)

    async def poll(self, topic: str, follower: str) -> list[Event]:
        events: list[Event] = await self._call("poll", topic, follower)
        return events

    async def seconds_unpolled(self, topic: str) -> float:
        seconds: float = await self._call("seconds_unpolled", topic)
        return seconds

    async def close(self) -> None:
        await self._call("close")
