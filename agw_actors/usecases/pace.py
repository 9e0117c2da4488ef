"""How fast a member or a token may write, so that a script in a loop cannot fill the disk."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.errors import TooFast
from agw_actors.usecases.transaction import Transaction


def has_allowance(tx: Transaction, asker: Asker, messages: int = 1) -> bool:
    """If so, it is used. A minute's worth may come at once."""
    if tx.standing(asker) == "owner":
        return True
    refilled_at = max(tx.now, tx.gateway.refilled_at.get(asker.person.id, 0))
    if refilled_at >= tx.now + 60 - 30 / tx.limits.messages_a_minute:
        return False
    tx.gateway.refilled_at[asker.person.id] = refilled_at + messages * 60 / tx.limits.messages_a_minute
    return True


def take_allowance(tx: Transaction, asker: Asker, messages: int = 1) -> None:
    if not has_allowance(tx, asker, messages):
        raise texts.TOO_FAST.refusal(TooFast, limit=tx.limits.messages_a_minute)
