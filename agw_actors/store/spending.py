"""Running sums of tokens and cost, so that checking a budget costs no query."""

from collections.abc import Iterable

from msgspec import Struct

from agw_actors.domain.budgets import Account, Spent
from agw_actors.domain.stream import Usage
from agw_actors.store.conditions import all_of
from agw_actors.store.turns import COUNTS, Turns

_MOST_HELD = 20_000
_TOKENS = "sum(coalesce(input_tokens + output_tokens, input_tokens, output_tokens))"
_SUBJECTS = {"request": "request_id = ?", "task": "room_id = ?", "agent": "agent = ?", "day": "'' = ?"}


class Tally(Struct, frozen=True):
    agent: str | None  # None for all of them.
    turns: int
    tokens: int | None
    cost: float | None
    turns_without_cost: int


class Spending:
    """The turns are the truth. An account that is not held is summed up from them, once."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._sums: dict[Account, Spent] = {}

    def open(self, account: Account, spent: Spent | None = None) -> None:
        """Without `spent`, it is a new one."""
        if len(self._sums) >= _MOST_HELD:
            self.forget()
        self._sums[account] = spent or Spent()

    def of(self, account: Account) -> Spent:
        if account not in self._sums:
            [(tokens, cost)] = self._turns.query(
                f"SELECT coalesce({_TOKENS}, 0), coalesce(sum(cost), 0) FROM turns "
                f"WHERE {_SUBJECTS[account.scope]} AND (ended_at >= ? OR ended_at IS NULL)",
                account.subject,
                account.since,
            )
            purged = self._purged(account.subject) if account.scope == "task" else Spent()
            self.open(account, Spent(tokens + purged.tokens, cost + purged.cost))
        return self._sums[account]

    def add(self, accounts: Iterable[Account], usage: Usage) -> None:
        """For usage that has just been written to a turn."""
        for account in accounts:
            if (spent := self._sums.get(account)) is not None:
                self._sums[account] = spent.plus(usage)

    def purge_turns(self, condition: str, *parameters: object) -> None:
        """A task's budget outlasts any retention period, so what they used is kept, by room."""
        self._turns.query(
            f"INSERT INTO purged_spending SELECT room_id, {_TOKENS}, sum(cost) FROM turns "
            f"WHERE {condition} GROUP BY room_id",
            *parameters,
        )
        self._turns.purge(condition, *parameters)

    def forget(self) -> None:
        self._sums.clear()

    def tallies(self, *, room_id: str | None = None, since: float | None = None) -> list[Tally]:
        """All agents together, then each of them, the busiest first."""
        chosen, parameters = all_of([("room_id = ?", room_id), ("ended_at >= ?", since)])
        rows = self._turns.query(
            f"SELECT agent, count(*), {_TOKENS}, sum(cost), count(*) FILTER (attempt > 0 AND cost IS NULL) "
            f"FROM turns WHERE {COUNTS} AND {chosen} GROUP BY ROLLUP (agent) "
            "ORDER BY agent IS NOT NULL, count(*) DESC, agent",
            *parameters,
        )
        return [Tally(*row) for row in rows]

    def _purged(self, room_id: object) -> Spent:
        sql = "SELECT coalesce(sum(tokens), 0), coalesce(sum(cost), 0) FROM purged_spending WHERE room_id = ?"
        return Spent(*self._turns.query(sql, room_id)[0])
