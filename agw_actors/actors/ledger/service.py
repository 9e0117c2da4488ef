"""The ledger without Ray: a writer thread, readers and the feed."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from agw_actors.actors.feed import Feed
from agw_actors.actors.ledger.batches import Batcher
from agw_actors.actors.ledger.client import Call, Lane
from agw_actors.actors.ledger.readers import Readers
from agw_actors.backends.registry import traits_of
from agw_actors.domain.errors import Unavailable
from agw_actors.domain.events import Addressed, Event
from agw_actors.settings.config import Config, ConfigFile
from agw_actors.settings.secrets import SecretsFile
from agw_actors.store.database import Database
from agw_actors.usecases.transaction import Gateway
from agw_actors.usecases.writer import Writer

T = TypeVar("T")

_LARGEST_GROUP = 256


class Ledger:
    def __init__(self, config_file: ConfigFile, config: Config, started_at: float | None = None) -> None:
        home = config_file.home
        gateway = Gateway(config_file, config, SecretsFile(home), traits_of, started_at or time.time())
        self._writer = Writer(home.ledger, gateway)
        self._writer_thread = ThreadPoolExecutor(1, "writer")
        self._readers = Readers()
        self._groups = Batcher(self._commit_group, _LARGEST_GROUP)
        self._feed: Feed[Event] = Feed()
        self._closed = False

    async def commit(self, calls: list[Call]) -> list[Any]:
        """Each call's result, or its exception, once it is on disk."""
        return [await result for result in [self._groups.submit(call) for call in calls]]

    async def read(self, call: Call, lane: Lane) -> Any:
        """For queries that may take long. They have a connection of their own, and hold no commit up."""
        try:
            reader = await self._as_writer(self._new_reader)
        except Unavailable:
            if lane != "look-up":
                raise
            return await self._as_writer(lambda: self._open_writer().read(call))
        return await self._readers.read(call, reader, lane)

    async def publish(self, previews: list[Addressed]) -> None:
        self._feed.publish(previews)

    async def poll(self, topic: str, follower: str) -> list[Event]:
        return await self._feed.poll(topic, follower)

    async def seconds_unpolled(self, topic: str) -> float:
        return self._feed.seconds_unpolled(topic)

    async def close(self) -> None:
        """The commit that is under way is finished, and no other begins."""
        self._closed = True
        self._readers.interrupt()
        await self._as_writer(self._writer.close)

    async def _commit_group(self, calls: list[Call]) -> list[Any]:
        results, events = await self._as_writer(lambda: self._open_writer().commit(calls))
        self._feed.publish(events)
        return results

    def _new_reader(self) -> Database:
        return Database(self._open_writer().open().connection.cursor())

    def _open_writer(self) -> Writer:
        if self._closed:
            raise Unavailable("AGW is shutting down.")
        return self._writer

    async def _as_writer(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._writer_thread, work)
