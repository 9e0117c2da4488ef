"""The SQL for changes to a table's rows: one statement of each kind, whatever their number."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

Key = int | str
Changes = dict[Key, tuple[Struct | None, Struct | None]]  # Each row as it was, and as it is now.
Statement = tuple[str, list[Any]]

_JSON_TYPES = (Struct, tuple, dict)


def statements_for(table: str, changes: Changes) -> Iterator[Statement]:
    if removed := [key for key, (old, new) in changes.items() if old and not new]:
        yield f"DELETE FROM {table} WHERE id IN (SELECT unnest(?))", [removed]
    if updated := [(old, new) for old, new in changes.values() if old and new and old != new]:
        yield _update(table, [old for old, _ in updated], [new for _, new in updated])
    if added := [new for old, new in changes.values() if new and not old]:
        yield _insert(table, added)


def is_json(value: object) -> bool:
    return isinstance(value, _JSON_TYPES)


def _insert(table: str, rows: list[Struct]) -> Statement:
    # Each parameter has its price, so columns that are all NULL are left out.
    filled = {
        name: _encoded(column) for name, column in _columns_of(rows).items() if column.count(None) < len(rows)
    }
    values = ", ".join(["unnest(?)"] * len(filled))
    return f"INSERT INTO {table} ({', '.join(filled)}) SELECT {values}", [*filled.values()]


def _update(table: str, before: list[Struct], after: list[Struct]) -> Statement:
    old = _columns_of(before)
    changed = {
        name: _encoded(column)
        for name, column in _columns_of(after).items()
        if column != old[name] or name == "id"
    }
    _, *names = changed
    if len(after) == 1:  # Planning a join would take longer than all the rest.
        key, *values = (value for [value] in changed.values())
        return f"UPDATE {table} SET {', '.join(f'{name} = ?' for name in names)} WHERE id = ?", [*values, key]
    return (
        f"UPDATE {table} SET {', '.join(f'{name} = new.{name}' for name in names)} "
        f"FROM (SELECT {', '.join(f'unnest(?) AS {name}' for name in changed)}) new "
        f"WHERE {table}.id = new.id",
        [*changed.values()],
    )


def _columns_of(rows: list[Struct]) -> dict[str, tuple[Any, ...]]:
    return dict(zip(rows[0].__struct_fields__, zip(*map(astuple, rows), strict=True), strict=True))


def _encoded(column: tuple[Any, ...]) -> list[Any]:
    return [msgspec.json.encode(value).decode() if is_json(value) else value for value in column]
