"""Finding messages. A term matches anywhere in a text, so Chinese needs no splitting into words."""

import re

from msgspec import Struct

from agw_actors.domain.errors import Invalid
from agw_actors.domain.messages import Message, Role, storable
from agw_actors.store.analytics.reports import AT_PLACES, Period
from agw_actors.store.conditions import all_of
from agw_actors.store.database import Database
from agw_actors.store.messages import batch_size

_TERM = re.compile(r'["“”]([^"“”]+)["“”]|([^\s"“”]+)')
_MOST_TERMS = 16


class Search(Struct, frozen=True, kw_only=True):
    period: Period
    text: str = ""
    room_id: str | None = None
    sender: str | None = None
    role: Role | None = None
    before: int | None = None
    after: int | None = None  # With it, the first `limit` are found, and otherwise the last.
    limit: int


def _terms_of(text: str) -> list[str]:
    """Words, and phrases in quotes. A message must hold them all."""
    terms = list(dict.fromkeys(phrase or word for phrase, word in _TERM.findall(storable(text))))
    if len(terms) > _MOST_TERMS:
        raise Invalid(f"A search takes {_MOST_TERMS} words at most. Put a longer passage in quotes.")
    return terms or text.split()


def find_messages(database: Database, search: Search) -> list[tuple[Message, str]]:
    """Oldest first, each with its room's name. Fewer, if they are very large."""
    with database.snapshot():
        # Apart, because with a join DuckDB would not stop at the newest few.
        [(deleted,)] = database.run("SELECT list(id) FROM rooms WHERE deleted_at IS NOT NULL")
        found = database.run(*_query(search, deleted))
        places = [place for place, _ in found[: batch_size([size for _, size in found])]]
        if not places:
            return []
        messages = database.rows(Message, f"FROM messages WHERE {AT_PLACES}", [places])
        names = dict(
            database.run("SELECT id, name FROM rooms WHERE id IN ?", [[m.room_id for m in messages]])
        )
    return [(message, names[message.room_id]) for message in sorted(messages, key=lambda m: m.id)]


def _query(search: Search, deleted_rooms: list[str] | None) -> tuple[str, list[object]]:
    chosen, parameters = all_of(
        [
            *search.period.filters("created_at"),
            ("room_id = ?", search.room_id),
            ("lower(sender) = lower(?)", search.sender),
            ("NOT list_contains(?, room_id)", deleted_rooms),
            ("role = ?", search.role),
            ("id < ?", search.before),
            ("id > ?", search.after),
            *map(_holds, _terms_of(search.text)),
        ]
    )
    order = "DESC" if search.after is None else "ASC"
    sql = f"SELECT rowid, size FROM messages WHERE {chosen} ORDER BY id {order} LIMIT ?"
    return sql, [*parameters, search.limit]


def _holds(term: str) -> tuple[str, str]:
    # ILIKE would lower the case of every message, which takes four times as long.
    has_case = term.lower() != term.upper()
    return "regexp_matches(content, ?, 'il')" if has_case else "contains(content, ?)", term
