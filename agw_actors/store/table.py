"""Tables that gather their changes, so that a whole group of use cases costs one statement per table.

A DuckDB statement takes about a millisecond whether it writes one row or fifty. So use cases change rows
in memory, one at a time and as plainly as they like, and `flush` writes the difference.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from agw_actors.store.database import Database

R = TypeVar("R", bound=Struct)
Key = int | str


class Table(Generic[R]):
    """Rows are frozen structs, whose fields are the table's columns. The first, `id`, is the key."""

    def __init__(self, database: Database, name: str, row_type: type[R]) -> None:
        self._database = database
        self._name = name
        self._row_type = row_type
        self._columns = row_type.__struct_fields__
        self._changes: dict[Key, tuple[R | None, R | None]] = {}  # As in the file, and as it is now.
        self._ids: Iterator[int] | None = None
        self.edits = 0

    def next_id(self) -> int:
        if self._ids is None:
            self._ids = count(self.last_id() + 1)
        return next(self._ids)

    def last_id(self) -> int:
        return int(self.query(f"SELECT coalesce(max(id), 0) FROM {self._name}")[0][0])

    def add(self, row: R) -> R:
        self._record(None, row)
        return row

    def select(self, clauses: str, *parameters: object) -> list[R]:
        self.flush()
        return self._database.rows(self._row_type, f"FROM {self._name} {clauses}", parameters)

    def query(self, sql: str, *parameters: object) -> list[Any]:
        self.flush()
        return self._database.run(sql, parameters)

    def flush(self) -> None:
        if not self._changes:
            return
        changes, self._changes = self._changes, {}
        if removed := [key for key, (old, new) in changes.items() if old and not new]:
            self._database.run(f"DELETE FROM {self._name} WHERE id IN (SELECT unnest(?))", [removed])
        if updated := [(old, new) for old, new in changes.values() if old and new and old != new]:
            self._update(updated)
        if added := [new for old, new in changes.values() if new and not old]:
            self._insert(added)

    def _insert(self, rows: list[R]) -> None:
        # Each parameter has its price, so columns that are all NULL are left out.
        columns = zip(self._columns, _columns_of(rows), strict=True)
        filled = {name: _encoded(column) for name, column in columns if column.count(None) < len(rows)}
        values = ", ".join(["unnest(?)"] * len(filled))
        self._database.run(
            f"INSERT INTO {self._name} ({', '.join(filled)}) SELECT {values}", [*filled.values()]
        )

    def _update(self, pairs: list[tuple[R, R]]) -> None:
        before, after = (_columns_of(list(rows)) for rows in zip(*pairs, strict=True))
        columns = zip(self._columns, before, after, strict=True)
        changed = {name: _encoded(new) for name, old, new in columns if old != new or name == "id"}
        _, *names = changed
        if len(pairs) == 1:  # Planning a join would take longer than all the rest.
            key, *values = (value for [value] in changed.values())
            settings = ", ".join(f"{name} = ?" for name in names)
            self._database.run(f"UPDATE {self._name} SET {settings} WHERE id = ?", [*values, key])
            return
        self._database.run(
            f"UPDATE {self._name} SET {', '.join(f'{name} = new.{name}' for name in names)} "
            f"FROM (SELECT {', '.join(f'unnest(?) AS {name}' for name in changed)}) new "
            f"WHERE {self._name}.id = new.id",
            [*changed.values()],
        )

    def _record(self, old: R | None, new: R | None) -> None:
        key = _key_of(old or new)
        self._changes[key] = (self._changes.get(key, (old,))[0], new)
        self.edits += 1


class LiveTable(Table[R]):
    """A table whose rows are also held in memory, so that reading them costs no statement."""

    def __init__(
        self,
        database: Database,
        name: str,
        row_type: type[R],
        *,
        load: str = "ORDER BY id",
        stays: Callable[[R], bool] = lambda row: True,
    ) -> None:
        """`load` chooses and orders the rows to hold; a row for which `stays` fails is let go."""
        super().__init__(database, name, row_type)
        self._stays = stays
        self._rows = {_key_of(row): row for row in self.select(load)}

    def __iter__(self) -> Iterator[R]:
        """In order of arrival. The table may be changed meanwhile."""
        return iter(list(self._rows.values()))

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, key: Key) -> R:
        return self._rows[key]

    def get(self, key: Key) -> R | None:
        return self._rows.get(key)

    def add(self, row: R) -> R:
        """Replaces a row that has the same key."""
        key = _key_of(row)
        self._record(self._rows.get(key), row)
        if self._stays(row):
            self._rows[key] = row
        else:
            self._rows.pop(key, None)
        return row

    def change(self, row: R, /, **fields: object) -> R:
        """Changes the row as it is now, even if `row` is an older copy of it."""
        return self.add(replace(self._rows[_key_of(row)], **fields))

    def remove(self, key: Key) -> None:
        if row := self._rows.pop(key, None):
            self._record(row, None)


def _key_of(row: Any) -> Key:
    key: Key = row.id
    return key


def _columns_of(rows: list[R]) -> list[tuple[Any, ...]]:
    return list(zip(*map(astuple, rows), strict=True))


def _encoded(column: tuple[Any, ...]) -> list[Any]:
    return [
        msgspec.json.encode(value).decode() if isinstance(value, Struct | tuple | dict) else value
        for value in column
    ]
