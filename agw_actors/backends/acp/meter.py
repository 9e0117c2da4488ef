"""A turn's usage, from figures that programs report for the whole session."""

from acp import schema

from agw_actors.domain.stream import Usage


class Meter:
    def __init__(self, *, new_session: bool, tokens_add_up: bool) -> None:
        self._tokens_add_up = tokens_add_up
        self._tokens = (0, 0)
        # What a session cost under an earlier process is unknown, until the program tells.
        self._cost_before: float | None = 0 if new_session else None
        self._cost: float | None = self._cost_before

    def note(self, update: schema.UsageUpdate) -> None:
        if update.cost and update.cost.currency == "USD":
            self._cost = update.cost.amount

    def begin_turn(self) -> None:
        self._cost_before = self._cost

    def end_turn(self, reported: schema.Usage | None) -> Usage:
        cost = None
        if self._cost is not None and self._cost_before is not None and self._cost > self._cost_before:
            cost = self._cost - self._cost_before
        if reported is None:
            return Usage(cost=cost)
        read = reported.input_tokens or 0
        written = reported.output_tokens or 0
        if reported.total_tokens > read + written:  # Then cached and thought tokens were counted apart.
            read += (reported.cached_read_tokens or 0) + (reported.cached_write_tokens or 0)
            written += reported.thought_tokens or 0
        (read_before, written_before), self._tokens = self._tokens, (read, written)
        if self._tokens_add_up and read >= read_before and written >= written_before:
            read, written = read - read_before, written - written_before
        return Usage(input_tokens=read or None, output_tokens=written or None, cost=cost)
