"""Group commit: every use case that is waiting runs in one transaction."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from agw_actors.domain.errors import Refused, Unavailable
from agw_actors.domain.events import Addressed
from agw_actors.store.database import Database
from agw_actors.store.tables import Store
from agw_actors.usecases.transaction import Gateway, Transaction

log = logging.getLogger(__name__)

Call = Callable[[Transaction], Any]


class Writer:
    """The ledger's only writer. It blocks, so it belongs on a thread of its own."""

    def __init__(self, path: Path | None, gateway: Gateway, clock: Callable[[], float] = time.time) -> None:
        self._path = path
        self._gateway = gateway
        self._clock = clock
        self._database: Database | None = None
        self._store: Store | None = None

    def open(self) -> Database:
        """The database, with tables that show every commit."""
        database = self._connect()
        if database.journal.is_ahead or self._store is None:
            self.read(lambda _: None)
            if self._store is None:
                raise Unavailable("The ledger cannot write. Its disk may be full.")
        return database

    def read(self, query: Callable[[Database], Any]) -> Any:
        """Catches the tables up. The query sees every commit, even if that cannot be written."""

        def caught_up(_: Transaction) -> Any:
            self._connect().journal.catch_up()
            return query(self._connect())

        [result], _ = self.commit([caught_up])
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        if self._database:
            with suppress(Refused, RuntimeError):  # The journal is then replayed at the next start.
                self.open()
        self._disconnect()

    def commit(self, calls: Sequence[Call]) -> tuple[list[Any], list[Addressed]]:
        """Each call's result or exception, and the events of those that are now on disk."""
        statuses = dict(self._gateway.statuses)
        try:
            return self._commit_together(calls)
        except Exception as error:
            self._gateway.statuses = statuses
            self._roll_back(error)
            if len(calls) == 1:
                return [_fit_to_send(error)], []
        # DuckDB has no savepoints, so the only way to spare the other calls is to run each again alone.
        alone = [self.commit([call]) for call in calls]
        return [results[0] for results, _ in alone], [event for _, events in alone for event in events]

    def _commit_together(self, calls: Sequence[Call]) -> tuple[list[Any], list[Addressed]]:
        database = self._connect()
        journal = database.journal
        database.begin()
        if self._store is None:
            journal.replay()
            self._store = Store(database, self._gateway.secrets)
        store = self._store
        team = (store.agents.masked, store.channels.masked)
        edits_before = journal.edits
        results: list[Any] = []
        events: list[Addressed] = []
        for call in calls:
            transaction, edits = Transaction(store, self._gateway, self._clock()), journal.edits
            try:
                result = call(transaction)
                transaction.conclude()
                results.append(result)
                events += transaction.events
            except Refused as refusal:
                if journal.edits != edits:
                    raise
                results.append(refusal)
        try:
            database.commit()
        except duckdb.Error as error:
            if journal.edits != edits_before:
                raise
            self._roll_back(error)  # Only the catching up has failed, so what the calls have read holds.
        if team[0] is not store.agents.masked or team[1] is not store.channels.masked:
            # The commit stands whatever happens here, and the next change tries again.
            with suppress(OSError, Refused):
                self._gateway.secrets.keep_only(store.secrets_entries())
        return results, events

    def _connect(self) -> Database:
        # Opening writes nothing, so that history can be read on a full disk.
        self._database = self._database or Database.open(self._path, catch_up=False)
        return self._database

    def _disconnect(self) -> None:
        if self._database:
            self._database.connection.close()
        self._database = self._store = None

    def _roll_back(self, error: Exception) -> None:
        self._store = None
        if isinstance(error, duckdb.FatalException):
            self._disconnect()  # After a failed checkpoint, as on a full disk, only reopening helps.
        elif self._database:
            with suppress(duckdb.Error):  # A failed commit has rolled itself back.
                self._database.run("ROLLBACK")


def _fit_to_send(error: Exception) -> Exception:
    if isinstance(error, Refused):
        return error
    log.error("A use case failed", exc_info=error)
    if isinstance(error, OSError | duckdb.FatalException | duckdb.OperationalError):
        return Unavailable(f"The ledger cannot write: {_first_line(error)}")
    return RuntimeError(f"{type(error).__name__}: {_first_line(error)}")


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
