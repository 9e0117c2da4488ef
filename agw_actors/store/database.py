"""The DuckDB file: opening it, migrating it, and running statements on it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from agw_actors.domain.errors import Conflict, Unavailable
from agw_actors.store.journal import Journal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, Statement

R = TypeVar("R")

_MOST_PARSED = 1_000
_FIRST_WITH_JOURNAL = 2
_OPTIONS: dict[str, Any] = {
    "autoinstall_known_extensions": False,  # It would download them.
    "threads": 1,  # More threads make small commits slower.
    "checkpoint_threshold": "4MB",  # A checkpoint blocks commits, so keep each one short.
    "memory_limit": "512MB",
}


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, connection: "DuckDBPyConnection") -> None:
        self.connection = connection
        self._parsed: dict[str, Statement] = {}
        self._owes_begin = False
        self.journal = Journal(self.run)

    @classmethod
    def open(cls, path: Path | None, *, catch_up: bool = True) -> "Database":
        """With no path, it lives in memory. Without `catch_up`, the caller must replay the journal."""
        # Every actor imports the use cases in order to name them. Only the ledger should pay for DuckDB.
        import duckdb

        try:
            database = cls(duckdb.connect(path or ":memory:", config=_OPTIONS))
        except duckdb.Error as error:
            raise _cannot_open(error) from None
        try:
            database.migrate(migrations(), path, catch_up=catch_up)
        except BaseException as error:
            database.connection.close()
            if isinstance(error, duckdb.OperationalError | duckdb.FatalException):
                raise _cannot_open(error) from None
            raise
        return database

    def begin(self) -> None:
        """Put off until a statement needs it. Most transactions have none, or only the journal's."""
        self._owes_begin = True

    def commit(self) -> None:
        is_open, self._owes_begin = not self._owes_begin, False
        if not self.journal.write_entry():  # If none is open, that one statement is its own transaction.
            self._owes_begin, is_open = not is_open, True
            self.journal.catch_up()
        if is_open:
            self.run("COMMIT")

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        if self._owes_begin:
            self._owes_begin = False
            self.run("BEGIN")
        if sql not in self._parsed:
            if len(self._parsed) >= _MOST_PARSED:
                self._parsed.clear()
            [self._parsed[sql]] = self.connection.extract_statements(sql)
        return self.connection.execute(self._parsed[sql], parameters).fetchall()

    def rows(self, row_type: type[R], sql: str, parameters: Sequence[object] = ()) -> list[R]:
        return [msgspec.json.decode(text, type=row_type) for text in self.rows_as_json(sql, parameters)]

    def rows_as_json(self, sql: str, parameters: Sequence[object] = ()) -> list[str]:
        return [text for (text,) in self.run(f"SELECT to_json(found) FROM ({sql}) found", parameters)]

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """For a reader: its statements meanwhile all see the same commits."""
        self.run("BEGIN")
        try:
            yield
        except BaseException:
            self.run("ROLLBACK")
            raise
        self.run("COMMIT")

    def folder(self, name: str) -> Path:
        """One beside the file."""
        [(path,)] = self.run("SELECT path FROM duckdb_databases() WHERE database_name = current_database()")
        return Path(path).with_name(name)

    def migrate(self, scripts: Sequence[str], path: Path | None, *, catch_up: bool = True) -> None:
        self.run("CREATE TABLE IF NOT EXISTS migrations (number INTEGER NOT NULL)")
        [(version,)] = self.run("SELECT count(*) FROM migrations")
        if version > len(scripts):
            raise Conflict(
                f"{path} was written by a newer AGW (storage version {version}; this one knows "
                f"{len(scripts)}). Upgrade AGW to open it."
            )
        # The journal's statements are for the tables as they are now, so it comes before any migration.
        if version >= _FIRST_WITH_JOURNAL and (catch_up or version < len(scripts)):
            self.run("BEGIN")
            self.journal.replay()
            self.run("COMMIT")
        if path and 0 < version < len(scripts):
            self.copy_to(path.with_suffix(f".v{version}.backup"))
        for number, script in enumerate(scripts[version:], version + 1):
            self.connection.execute(f"BEGIN; {script}; INSERT INTO migrations VALUES ({number}); COMMIT")

    def copy_to(self, target: Path, *, leaving_empty: Sequence[str] = ()) -> None:
        """Through DuckDB, because opening the file from Python would drop this process's lock on it."""
        target.unlink(missing_ok=True)
        [(name,)] = self.run("SELECT current_database()")
        quoted = str(target).replace("'", "''")
        self.connection.execute(f"ATTACH '{quoted}' AS backup")
        try:
            with self.snapshot():
                self.run(f'COPY FROM DATABASE "{name}" TO backup (SCHEMA)')
                for (table,) in self.run("SHOW TABLES"):
                    if table not in leaving_empty:
                        self.run(f"INSERT INTO backup.{table} FROM {table}")
        finally:
            self.run("DETACH backup")


def _cannot_open(error: Exception) -> Unavailable:
    return Unavailable(f"The ledger cannot be opened: {str(error).splitlines()[0]}")


def migrations() -> list[str]:
    folder = files("agw_actors.store") / "migrations"
    names = sorted(entry.name for entry in folder.iterdir() if re.fullmatch(r"\d{4}_\w+\.sql", entry.name))
    return [(folder / name).read_text(encoding="utf-8") for name in names]
