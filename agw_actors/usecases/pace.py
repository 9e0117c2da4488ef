"""How fast a member or a token may write, so that a script in a loop cannot fill the disk."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.errors import Refused, TooFast
from agw_actors.usecases.transaction import Transaction


def use_allowance(tx: Transaction, asker: Asker, messages: int = 1) -> Refused | None:
    """Returns the refusal, if nothing is left. A minute's worth may come at once."""
    if tx.standing(asker) == "owner":
        return None
    each = 60 / tx.limits.messages_a_minute
    refilled_at = max(tx.now, tx.gateway.refilled_at.get(asker.person.id, 0))
    if refilled_at - tx.now > 60 - each / 2:
        return texts.TOO_FAST.refusal(TooFast, limit=tx.limits.messages_a_minute)
    tx.gateway.refilled_at[asker.person.id] = refilled_at + messages * each
    return None


def take_allowance(tx: Transaction, asker: Asker, messages: int = 1) -> None:
    if refusal := use_allowance(tx, asker, messages):
        raise refusal
