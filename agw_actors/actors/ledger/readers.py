"""Reading beside the writer. Each kind of read has a thread, so that a long one holds no short one up."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import duckdb

from agw_actors.actors.ledger.client import Lane
from agw_actors.domain.errors import Unavailable
from agw_actors.store.database import Database

_ANALYSIS_SECONDS = 30  # No checkpoint runs while a query does.
_NICENESS = 19  # The most.


class Readers:
    def __init__(self) -> None:
        self._threads: dict[Lane, ThreadPoolExecutor] = {
            "look-up": ThreadPoolExecutor(1, "reader"),
            "analysis": ThreadPoolExecutor(1, "analyst", _give_way),
            "copy": ThreadPoolExecutor(1, "copier", _give_way),
        }
        self._at_work: set[Database] = set()

    async def read(self, query: Callable[[Database], Any], reader: Database, lane: Lane) -> Any:
        """Closes `reader` afterwards."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads[lane], self._run, query, reader, lane)

    def interrupt(self) -> None:
        for reader in list(self._at_work):
            reader.connection.interrupt()

    def _run(self, query: Callable[[Database], Any], reader: Database, lane: Lane) -> Any:
        with reader.connection:
            self._at_work.add(reader)
            try:
                if lane == "analysis":
                    reader.run(f"SET max_execution_time = {_ANALYSIS_SECONDS * 1_000}")
                return query(reader)
            except duckdb.InterruptException:
                raise Unavailable("The query took too long, or AGW is shutting down.") from None
            except (duckdb.OperationalError, duckdb.ConnectionException) as error:
                raise Unavailable(
                    f"The ledger cannot be read or copied: {str(error).splitlines()[0]}"
                ) from None
            finally:
                self._at_work.discard(reader)


def _give_way() -> None:
    """To chat. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)
