"""A turn's tokens and cost."""

from typing import Any

from msgspec.structs import asdict

from agw_actors.domain.stream import Usage
from agw_actors.usecases.transaction import Transaction

_BEYOND_BELIEF = 10**15


def believable(usage: Usage) -> dict[str, Any]:
    return {name: value for name, value in asdict(usage).items() if 0 <= (value or 0) < _BEYOND_BELIEF}


def report_usage(tx: Transaction, turn_id: int, usage: Usage) -> None:
    """For a backend that tells it only after the turn has ended."""
    tx.store.turns.amend_ended(turn_id, **believable(usage))
