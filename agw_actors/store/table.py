"""Use cases change these tables' rows one at a time, and the journal gathers the changes."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.store.database import Database
from agw_actors.store.statements import Key

R = TypeVar("R", bound=Struct)


class Table(Generic[R]):
    """Rows are frozen structs, whose fields are the table's columns. The first, `id`, is the key."""

    def __init__(self, database: Database, name: str, row_type: type[R]) -> None:
        self._database = database
        self._name = name
        self._row_type = row_type
        self._ids: Iterator[int] | None = None

    def next_id(self) -> int:
        if self._ids is None:
            self._ids = count(self.last_id() + 1)
        return next(self._ids)

    def last_id(self) -> int:
        purged = "SELECT last_id FROM purged_ids WHERE id = ?"
        sql = f"SELECT coalesce(greatest((SELECT max(id) FROM {self._name}), ({purged})), 0)"
        return int(self.query(sql, self._name)[0][0])

    def add(self, row: R) -> R:
        self._record(None, row)
        return row

    def select(self, clauses: str, *parameters: object) -> list[R]:
        self.flush()
        return self._database.rows(self._row_type, f"FROM {self._name} {clauses}", parameters)

    def query(self, sql: str, *parameters: object) -> list[Any]:
        self.flush()
        self._database.journal.edits += not sql.startswith("SELECT")
        return self._database.run(sql, parameters)

    def purge(self, condition: str, *parameters: object) -> int:
        """Returns how many rows went. A live table must hold none of them. No id is handed out again."""
        last_id = self.last_id() if self._row_type.__annotations__["id"] is int else None
        [(purged,)] = self.query(f"DELETE FROM {self._name} WHERE {condition}", *parameters)
        if purged and last_id:
            self.query("DELETE FROM purged_ids WHERE id = ?", self._name)
            self.query("INSERT INTO purged_ids VALUES (?, ?)", self._name, last_id)
        return int(purged)

    def flush(self) -> None:
        """Before a statement, which may read any table."""
        self._database.journal.catch_up()

    def _record(self, old: R | None, new: R | None) -> None:
        self._database.journal.record(self._name, _key_of(old or new), old, new)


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
