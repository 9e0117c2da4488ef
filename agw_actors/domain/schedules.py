"""Messages that are posted later, once or again and again."""

from typing import Literal

from msgspec import Struct

from agw_actors.domain.access import Asker

CLOCK = "clock"  # The topic of what runs them.

ScheduleState = Literal["active", "paused", "done", "removed"]
Skip = Literal["still_running", "no_access"]


class Timing(Struct, frozen=True):
    """With neither a rule nor an interval, it is once."""

    when: str  # As it was written.
    time_zone: str
    first_at: float
    cron: str | None = None
    every_seconds: float | None = None


class Schedule(Struct, frozen=True, kw_only=True):
    id: int
    room_id: str
    creator: Asker  # It posts in this person's name, with the rights that they have then.
    text: str
    timing: Timing
    created_at: float
    state: ScheduleState = "active"
    next_at: float | None  # None unless it is active.
    last_request_id: int | None = None


class Run(Struct, frozen=True, kw_only=True):
    """Whether its answers arrived is in the outbox's records."""

    id: int
    schedule_id: int
    room_id: str
    due_at: float
    ran_at: float
    request_id: int | None = None
    skipped: Skip | None = None
