"""The turns. The open ones are held in memory, and are the agents' mailboxes."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection

from msgspec.structs import replace

from agw_actors.domain.turns import Turn
from agw_actors.store.database import Database
from agw_actors.store.table import LiveTable

_COUNTS_HELD = 10_000

NOT_WITHDRAWN = "(attempt > 0 OR state != 'cancelled')"  # `Turn.counts`, in SQL.
COUNTS = f"ended_at IS NOT NULL AND {NOT_WITHDRAWN}"  # The turns that statistics count.

_MOST_UNREAD = 50_000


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
        self._held: dict[int, Turn] = {}
        self._ended: deque[Turn] = deque(maxlen=_MOST_UNREAD)
        self._counts: dict[int, int] = {}  # By request, so that a hand-off needs no query.
        for turn in self:
            self._index(turn)

    def add(self, row: Turn) -> Turn:
        self._index(row)
        if row.request_id in self._counts:
            before = self.get(row.id)
            self._counts[row.request_id] += row.counts - bool(before and before.counts)
        return super().add(row)

    def amend(self, turn: Turn, **fields: object) -> None:
        """Like `change`, for one that has ended too."""
        if turn.is_open:
            self.change(turn, **fields)
        else:
            self._record(turn, replace(turn, **fields))

    def price(self, agent: str, input_price: float, output_price: float) -> None:
        self.query(
            "UPDATE turns SET cost = (coalesce(input_tokens, 0) * ? + coalesce(output_tokens, 0) * ?) / 1e6 "
            "WHERE agent = ? AND ended_at IS NOT NULL AND cost IS NULL "
            "AND coalesce(input_tokens, output_tokens) IS NOT NULL",
            input_price,
            output_price,
            agent,
        )

    def mailbox(self, agent: str) -> Collection[Turn]:
        """The agent's open turns, oldest first."""
        return list(self._mailboxes[agent].values())

    def open_in(self, room_id: str) -> list[Turn]:
        return [turn for turn in self if turn.room_id == room_id]

    def take_ended(self) -> list[Turn]:
        """Those that have ended since the last call."""
        return [self._ended.popleft() for _ in range(len(self._ended))]

    def held(self) -> list[Turn]:
        """Those that wait for a budget."""
        return list(self._held.values())

    def are_all_held(self, which: Callable[[Turn], bool]) -> bool:
        """False if there are none."""
        return any(map(which, self._held.values())) and all(turn.held_by for turn in self if which(turn))

    def has_open(self, request_id: int) -> bool:
        return request_id in self._open_by_request

    def of_request(self, request_id: int) -> list[Turn]:
        return self.select("WHERE request_id = ? ORDER BY id", request_id)

    def count_for(self, request_id: int) -> int:
        """Those that were withdrawn before they started cost nothing."""
        sql = f"SELECT count(*) FROM turns WHERE request_id = ? AND {NOT_WITHDRAWN}"
        if request_id not in self._counts:
            if len(self._counts) >= _COUNTS_HELD:
                self._counts.clear()
            [(self._counts[request_id],)] = self.query(sql, request_id)
        return self._counts[request_id]

    def _index(self, turn: Turn) -> None:
        mailbox = self._mailboxes[turn.agent]
        self._open_by_request[turn.request_id] += turn.is_open - (turn.id in mailbox)
        if turn.held_by and turn.is_open:
            self._held[turn.id] = turn
        else:
            self._held.pop(turn.id, None)
        if turn.is_open:
            mailbox[turn.id] = turn
            return
        self._ended.append(turn)
        mailbox.pop(turn.id, None)
        if not self._open_by_request[turn.request_id]:
            del self._open_by_request[turn.request_id]
