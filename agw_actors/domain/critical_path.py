"""The turns that decided how long a request took: had one of them been quicker, so would the whole."""

from collections.abc import Sequence

from msgspec import Struct

from agw_actors.domain.turns import Purpose


class Step(Struct, frozen=True, kw_only=True):
    """A turn that has started."""

    id: int
    agent: str
    purpose: Purpose
    card: int | None = None
    depends_on: tuple[int, ...] = ()
    given_by: int | None = None  # The turn whose answer gave it, or opened its card.
    started_at: float
    ended_at: float  # For one that still runs, now.


def critical_path(steps: Sequence[Step]) -> list[int]:
    """Back from the turn that ended last, each time to the last of those that it had to wait for."""
    path: list[int] = []
    waited_for = list(steps)
    while waited_for:
        step = max(waited_for, key=lambda each: (each.ended_at, each.id))
        path.append(step.id)
        waited_for = [
            other
            for other in steps
            if other.ended_at <= step.started_at and other.id not in path and _waits_for(step, other)
        ]
    return path[::-1]


def _waits_for(step: Step, other: Step) -> bool:
    return (
        other.id == step.given_by
        or other.card in step.depends_on
        or other.agent == step.agent  # An agent takes one turn at a time in a room.
        or step.purpose == "review"  # It starts when nothing else is left.
    )
