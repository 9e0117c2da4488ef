"""A turn's life, and the mailbox rule that says which turns may start."""

from collections.abc import Collection, Iterable
from typing import Literal

from msgspec import Struct

from agw_actors.domain.access import Asker

# queued -> running -> completed | failed, or back to queued if the backend was down or interrupted.
# A running turn that is cancelled is `stopping`, and keeps its slot, until the backend has been told.
# One that was stopped to be corrected then goes back to queued.
TurnState = Literal["queued", "running", "stopping", "completed", "failed", "cancelled"]

Purpose = Literal["talk", "resume", "card", "review"]  # `resume` is talk that was parked.

NO_REPLY = "NO_REPLY"


class Turn(Struct, frozen=True, kw_only=True):
    id: int
    room_id: str
    agent: str
    request_id: int
    cause_id: int  # The message that it answers: the request, or another agent's mention.
    asker: Asker
    created_at: float
    delegators: tuple[str, ...] = ()  # The agents whose mentions led to it.
    purpose: Purpose = "talk"
    card: int | None = None  # Until the turn starts, this is only the card that looks like being next.
    takes_up: int | None = None  # The parked question whose late answer it is told.
    was_parked: bool = False
    news: tuple[str, ...] = ()  # Taken over from its binding when it starts.
    corrections: tuple[int, ...] = ()  # The `/steer` messages about it.
    goes_on: bool = False  # It is stopping only to take a correction.
    state: TurnState = "queued"
    attempt: int = 0
    attempt_key: str | None = None
    interruptions: int = 0
    failures: int = 0
    not_before: float | None = None  # When it may be tried again.
    session_id: str | None = None
    briefing_digest: str | None = None
    blocked_since: float | None = None  # When it began to wait for a backend that is down.
    held_by: str | None = None  # The budget that is spent. Until that changes, the turn is passed over.
    started_at: float | None = None
    first_token_at: float | None = None
    ended_at: float | None = None
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None

    @property
    def is_for_board(self) -> bool:
        return self.purpose in ("card", "review")

    @property
    def is_open(self) -> bool:
        return self.ended_at is None

    @property
    def is_cancelled(self) -> bool:
        return self.state == "stopping" and not self.goes_on

    @property
    def counts(self) -> bool:
        """One that was withdrawn before it started does not."""
        return self.attempt > 0 or self.state != "cancelled"


def startable(mailbox: Collection[Turn], max_parallel: int, now: float) -> list[Turn]:
    """The turns that start now, given one agent's open turns, oldest first. Each room keeps its order."""
    busy_rooms = {turn.room_id for turn in mailbox if turn.state != "queued"}
    resting_rooms = {turn.room_id for turn in mailbox if (turn.not_before or 0) > now}
    starting = []
    for turn in mailbox:
        if len(busy_rooms) >= max_parallel:
            break
        if not (turn.held_by or turn.room_id in busy_rooms or turn.room_id in resting_rooms):
            busy_rooms.add(turn.room_id)
            starting.append(turn)
    return starting


def queue_of(mailbox: Iterable[Turn]) -> tuple[int, ...]:
    """The ids of the turns that wait, oldest first. Those that a budget holds are in nobody's way."""
    waiting = [turn for turn in mailbox if turn.state == "queued"]
    return tuple(turn.id for turn in sorted(waiting, key=lambda turn: turn.held_by is not None))


def place_in_queue(mailbox: Iterable[Turn], turn: Turn) -> int:
    return queue_of(mailbox).index(turn.id) + 1


def running_and_queued(turns: Iterable[Turn]) -> tuple[int, int]:
    states = [turn.state for turn in turns]
    return len(states) - states.count("queued"), states.count("queued")


def is_no_reply(answer: str) -> bool:
    return answer.strip().strip("`*.。") == NO_REPLY


def may_become_no_reply(start: str) -> bool:
    """While this holds, the start of an answer is kept out of sight."""
    return NO_REPLY.startswith(start.strip().strip("`*.。"))
