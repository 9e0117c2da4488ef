"""How much and how fast people and scripts may write, so that none can fill the disk."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.errors import Refused, TooFast, TooLarge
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


def excess_of(tx: Transaction, text: str) -> Refused | None:
    if (size := len(text.encode("utf-8", "replace"))) > tx.limits.message_bytes:
        return texts.TOO_LARGE.refusal(TooLarge, size=size, limit=tx.limits.message_bytes)
    if (count := sum(map(text.count, "@＠"))) > tx.limits.mentions:
        return texts.TOO_MANY_MENTIONS.refusal(TooLarge, count=count, limit=tx.limits.mentions)
    return None


def check_size(tx: Transaction, text: str) -> None:
    if excess := excess_of(tx, text):
        raise excess
