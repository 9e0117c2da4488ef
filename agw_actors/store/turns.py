"""The turns. The open ones are held in memory, and are the agents' mailboxes."""

from collections import Counter, defaultdict
from collections.abc import Collection

from msgspec.structs import replace

from agw_actors.domain.turns import Turn
from agw_actors.store.database import Database
from agw_actors.store.table import LiveTable

_COUNTS_HELD = 10_000


class Turns(LiveTable[Turn]):
    def __init__(self, database: Database) -> None:
        super().__init__(
            database,
            "turns",
            Turn,
            load="WHERE ended_at IS NULL ORDER BY id",
            stays=lambda turn: turn.is_open,
        )
        self._mailboxes: defaultdict[str, dict[int, Turn]] = defaultdict(dict)
        self._open_by_request: Counter[int] = Counter()
        self._counts: dict[int, int] = {}  # By request, so that a hand-off needs no query.
        for turn in self:
            self._index(turn)

    def add(self, row: Turn) -> Turn:
        self._index(row)
        if row.request_id in self._counts:
            self._counts[row.request_id] += _counts(row) - _counts(self.get(row.id))
        return super().add(row)

    def amend_ended(self, turn_id: int, **fields: object) -> None:
        for turn in self.select("WHERE id = ? AND ended_at IS NOT NULL", turn_id):
            self._record(turn, replace(turn, **fields))

    def mailbox(self, agent: str) -> Collection[Turn]:
        """The agent's open turns, oldest first."""
        return list(self._mailboxes[agent].values())

    def open_in(self, room_id: str) -> list[Turn]:
        return [turn for turn in self if turn.room_id == room_id]

    def has_open(self, request_id: int) -> bool:
        return request_id in self._open_by_request

    def of_request(self, request_id: int) -> list[Turn]:
        return self.select("WHERE request_id = ? ORDER BY id", request_id)

    def count_for(self, request_id: int) -> int:
        """Those that were withdrawn before they started cost nothing."""
        sql = "SELECT count(*) FROM turns WHERE request_id = ? AND (attempt > 0 OR state != 'cancelled')"
        if request_id not in self._counts:
            if len(self._counts) >= _COUNTS_HELD:
                self._counts.clear()
            [(self._counts[request_id],)] = self.query(sql, request_id)
        return self._counts[request_id]

    def _index(self, turn: Turn) -> None:
        mailbox = self._mailboxes[turn.agent]
        self._open_by_request[turn.request_id] += turn.is_open - (turn.id in mailbox)
        if turn.is_open:
            mailbox[turn.id] = turn
            return
        mailbox.pop(turn.id, None)
        if not self._open_by_request[turn.request_id]:
            del self._open_by_request[turn.request_id]


def _counts(turn: Turn | None) -> bool:
    return turn is not None and (turn.attempt > 0 or turn.state != "cancelled")
