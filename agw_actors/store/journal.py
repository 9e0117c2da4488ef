"""Changed rows on their way to the tables.

A DuckDB statement takes about a millisecond whether it writes one row or fifty, and a message changes
several tables. So a commit writes one row of the table `journal`, which holds its statements. The other
tables catch up with many commits at once, and always before they are read.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from agw_actors.store.statements import Changes, Key, Statement, is_json, statements_for

# These bound the pause for catching up, and the replay after a crash.
_MOST_ENTRIES = 64
_MOST_BYTES = 1_000_000

_FITS_TYPE: dict[str, Callable[[Any], bool]] = {
    "VARCHAR": lambda value: isinstance(value, str),
    "JSON": is_json,
    "BOOLEAN": lambda value: isinstance(value, bool),
    "INTEGER": lambda value: type(value) is int and abs(value) < 2**31,
    "BIGINT": lambda value: type(value) is int and abs(value) < 2**63,
    "DOUBLE": lambda value: type(value) in (int, float) and abs(value) < 2**53,
}


class _Column(Struct, frozen=True):
    type: str
    is_nullable: bool

    def takes(self, value: object) -> bool:
        return self.is_nullable if value is None else self.type in _FITS_TYPE and _FITS_TYPE[self.type](value)


class Journal:
    """Its methods run inside the caller's transaction. After a rollback, `replay` must come first."""

    def __init__(self, run: Callable[..., list[Any]]) -> None:
        self._run = run
        self._fresh: defaultdict[str, Changes] = defaultdict(dict)  # Since the last entry, by table.
        self._behind: defaultdict[str, Changes] = defaultdict(dict)  # All that the tables do not show.
        self._entries = self._bytes = 0
        self.edits = 0

    @property
    def is_ahead(self) -> bool:
        return bool(self._behind)

    def record(self, table: str, key: Key, old: Struct | None, new: Struct | None) -> None:
        for changes in (self._fresh[table], self._behind[table]):
            changes[key] = (changes.get(key, (old,))[0], new)
        self.edits += 1

    def write_entry(self) -> bool:
        """Whether the journal now holds all that was recorded. If not, the tables must catch up."""
        if not self._fresh:
            return True
        if self._entries >= _MOST_ENTRIES or not self._tables_will_take(self._fresh):
            return False
        entry = msgspec.msgpack.encode(list(_statements(self._fresh)))
        if self._bytes + len(entry) > _MOST_BYTES:
            return False
        self._run("INSERT INTO journal VALUES (?, ?)", [self._entries, entry])
        self._fresh.clear()
        self._entries += 1
        self._bytes += len(entry)
        return True

    def catch_up(self) -> None:
        for statement in _statements(self._behind):
            self._run(*statement)
        self._empty()

    def replay(self) -> None:
        """Forgets what it holds in memory, and catches up from the file alone."""
        entries = self._run("SELECT statements FROM journal ORDER BY number")
        for (entry,) in entries:
            for statement in msgspec.msgpack.decode(entry):
                self._run(*statement)
        self._entries = len(entries)
        self._empty()

    def _empty(self) -> None:
        if self._entries:
            self._run("DELETE FROM journal")
        self._fresh.clear()
        self._behind.clear()
        self._entries = self._bytes = 0

    def _tables_will_take(self, tables: dict[str, Changes]) -> bool:
        """An entry has been acknowledged, and must not fail later. Of anything odd, DuckDB judges at once."""
        return all(
            (column := self._columns.get((table, name))) and column.takes(value)
            for table, changes in tables.items()
            for _, row in changes.values()
            if row
            for name, value in asdict(row).items()
        )

    @cached_property
    def _columns(self) -> dict[tuple[str, str], _Column]:
        """Of the tables that have no constraint but NOT NULL."""
        found = self._run(
            "SELECT table_name, column_name, data_type, is_nullable FROM duckdb_columns() "
            "WHERE database_name = current_database() AND schema_name = 'main' AND table_oid NOT IN "
            "(SELECT table_oid FROM duckdb_constraints() WHERE constraint_type != 'NOT NULL')"
        )
        return {(table, name): _Column(*kind) for table, name, *kind in found}


def _statements(tables: dict[str, Changes]) -> Iterator[Statement]:
    for table, changes in tables.items():
        yield from statements_for(table, changes)
