"""A room's standing instructions, which its agents get in their briefings."""

from agw_actors.domain import texts
from agw_actors.domain.errors import Forbidden, TooLarge
from agw_actors.domain.messages import storable
from agw_actors.domain.rooms import Rules
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import say

LONGEST_RULES = 20_000


def rules_of(tx: Transaction, room_id: str) -> Rules | None:
    rules = tx.room(room_id).rules
    return rules if rules and rules.text else None


def set_rules(tx: Transaction, request: Request, text: str) -> None:
    """No text clears them."""
    text, asker, language = storable(text).strip(), request.asker, tx.language(request.room)
    if len(text) > LONGEST_RULES:
        raise texts.RULES_TOO_LONG.refusal(TooLarge, limit=LONGEST_RULES)
    current = rules_of(tx, request.room.id)
    if current and not tx.may_act_for(asker, current.author):
        raise texts.NOT_YOUR_RULES.refusal(Forbidden, person=current.author.person.name)
    if text or current:
        tx.store.rooms.change(request.room, rules=Rules(text, asker))
    notice = (texts.RULES_SET if text else texts.RULES_CLEARED)(language, person=asker.person.name)
    if text and (deaf := [each.name for each in tx.store.roster.enabled if not tx.serves(each.name, asker)]):
        notice += " " + texts.RULES_NOT_FOR(language, person=asker.person.name, agents=", ".join(deaf))
    say(tx, request.in_public(), notice)
