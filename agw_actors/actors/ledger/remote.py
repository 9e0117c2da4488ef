"""The ledger as seen through Ray."""

import pickle
from typing import Any

import ray
from ray.exceptions import RayError

from agw_actors.actors.ledger.client import Call
from agw_actors.domain.events import Addressed, Event

LEDGER = "ledger"


class RemoteLedger:
    """Sends plain pickles: Ray passes bytes on untouched, and its own serialiser is several times slower."""

    def __init__(self) -> None:
        self._actor = ray.get_actor(LEDGER)

    async def commit(self, calls: list[Call]) -> list[Any]:
        results: list[Any] = await self._call("commit", calls)
        return results

    async def read(self, call: Call) -> Any:
        return await self._call("read", call)

    async def publish(self, previews: list[Addressed]) -> None:
        await self._call("publish", previews)

    async def poll(self, topic: str, follower: str) -> list[Event]:
        events: list[Event] = await self._call("poll", topic, follower)
        return events

    async def close(self) -> None:
        await self._call("close")

    async def _call(self, method: str, *arguments: object) -> Any:
        try:
            reply = await self._actor.call.remote(pickle.dumps((method, arguments), pickle.HIGHEST_PROTOCOL))
        except RayError as error:
            raise ConnectionError(str(error)) from None
        result = pickle.loads(reply)
        if isinstance(result, Exception):
            raise result
        return result
