"""The transcripts."""

import sys
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain

from msgspec.structs import replace

from agw_actors.domain.messages import Message
from agw_actors.store.database import Database
from agw_actors.store.table import Table

NEWEST = sys.maxsize
_TAIL_MESSAGES = 256
_TAIL_BYTES_IN_ALL = 32_000_000
_BATCH_CHARACTERS = 16_000_000
_BYTES_PER_MESSAGE = 400


@dataclass
class _Tail:
    """All that agents can hear of one room, after a certain message."""

    after: int
    messages: list[Message] = field(default_factory=list)


class Messages(Table[Message]):
    """Keeps the end of each busy room in memory, so that building a prompt needs no query."""

    def __init__(self, database: Database) -> None:
        super().__init__(database, "messages", Message)
        self._tails: dict[str, _Tail] = {}  # The room that was written to longest ago comes first.
        self._held = 0

    def add(self, row: Message) -> Message:
        if row.heard:
            tail = self._tails.pop(row.room_id, _Tail(row.id - 1))
            self._tails[row.room_id] = tail
            self._hold(tail, [*tail.messages, row])
        return super().add(row)

    def open_room(self, room_id: str) -> None:
        """A new room has no history to look for."""
        self._tails[room_id] = _Tail(0)

    def get(self, message_id: int) -> Message | None:
        return next(iter(self.select("WHERE id = ?", message_id)), None)

    def erase(self, message: Message, note: str) -> None:
        """It keeps its place in the transcript, and no agent hears it from now on."""
        if tail := self._tails.get(message.room_id):
            self._hold(tail, [held for held in tail.messages if held.id != message.id])
        fields = {"content": note, "size": len(note), "files": (), "heard": False, "ignored": "recalled"}
        self._record(message, replace(message, **fields))

    def purge(self, condition: str, *parameters: object) -> int:
        if purged := super().purge(condition, *parameters):
            self._tails.clear()
            self._held = 0
        return purged

    def heard(self, room_id: str, *, after: int, up_to: int, limit: int) -> list[Message]:
        """The last `limit` messages that agents can hear in that range, oldest first."""
        tail = self._tails.get(room_id)
        if tail is None:
            return self._stored(room_id, after, up_to, limit)
        start, end = (bisect_right(tail.messages, edge, key=_id_of) for edge in (after, up_to))
        found = tail.messages[max(start, end - limit) : end]
        if len(found) == limit or after >= tail.after:
            return found
        wanted = limit - len(found)
        older = self._stored(room_id, after, min(up_to, tail.after), wanted)
        if up_to >= tail.after:
            tail.after = older[0].id - 1 if len(older) == wanted else after
            self._hold(tail, older + tail.messages)
        return older + found

    def _stored(self, room_id: str, after: int, up_to: int, limit: int) -> list[Message]:
        self.flush()
        sql = "WHERE room_id = ? AND heard AND id > ? AND id <= ? ORDER BY id DESC LIMIT ?"
        batches = _in_batches(self._database, sql, [room_id, after, up_to, limit])
        return sorted(chain.from_iterable(batches), key=_id_of)

    def _hold(self, tail: _Tail, messages: list[Message]) -> None:
        if len(messages) > _TAIL_MESSAGES:
            tail.after = messages[-_TAIL_MESSAGES - 1].id
            messages = messages[-_TAIL_MESSAGES:]
        self._held += _size_of(messages) - _size_of(tail.messages)
        tail.messages = messages
        while self._held > _TAIL_BYTES_IN_ALL:
            self._held -= _size_of(self._tails.pop(next(iter(self._tails))).messages)


def _id_of(message: Message) -> int:
    return message.id


def _size_of(messages: list[Message]) -> int:
    return sum([len(message.content) for message in messages]) + _BYTES_PER_MESSAGE * len(messages)


def page_before(database: Database, room_id: str, before: int, limit: int) -> list[Message]:
    """The last `limit` messages before that one, oldest first. Fewer, if they are very large."""
    sql = "WHERE room_id = ? AND id < ? ORDER BY id DESC LIMIT ?"
    return next(_in_batches(database, sql, [room_id, before, limit]), [])


def page_after(database: Database, room_id: str, after: int, limit: int) -> list[Message]:
    sql = "WHERE room_id = ? AND id > ? ORDER BY id LIMIT ?"
    return next(_in_batches(database, sql, [room_id, after, limit]), [])


def batch_size(sizes: list[int]) -> int:
    """How many messages of these sizes are read at once."""
    return max(1, sum(total <= _BATCH_CHARACTERS for total in accumulate(sizes)))


def _in_batches(database: Database, clauses: str, parameters: list[object]) -> Iterator[list[Message]]:
    """Chooses the ids first: sorting a hundred large messages would use up DuckDB's memory."""
    chosen = database.run(f"SELECT id, size FROM messages {clauses}", parameters)
    while chosen:
        count = batch_size([size for _, size in chosen])
        ids, chosen = {message_id for message_id, _ in chosen[:count]}, chosen[count:]
        sql = "FROM messages WHERE room_id = ? AND id BETWEEN ? AND ?"
        found = database.rows(Message, sql, [parameters[0], min(ids), max(ids)])
        yield sorted((message for message in found if message.id in ids), key=_id_of)


def shows_file(database: Database, room_ids: list[str], file_id: str) -> bool:
    """Whether a message in one of those rooms has that attachment."""
    sql = "SELECT 1 FROM messages WHERE contains(files, ?) AND list_contains(?, room_id) LIMIT 1"
    return bool(database.run(sql, [f'"id":"{file_id}"', room_ids]))
