"""The door of a chat: pairing, and turning away what must not reach a transcript."""

import hmac
import secrets

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.commands import Invocation, parse_command
from agw_actors.domain.errors import Refused
from agw_actors.domain.messages import Chat, Inbound, storable
from agw_actors.domain.outbox import platform_key
from agw_actors.domain.routing import addresses_gateway
from agw_actors.store.tables import PairingCode, Refusal
from agw_actors.usecases import rooms
from agw_actors.usecases.allowances import excess_of, use_allowance
from agw_actors.usecases.leases import announce_team
from agw_actors.usecases.posting import enqueue, new_post
from agw_actors.usecases.transaction import Transaction

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None that look alike.
_CODE_LENGTH = 10


def pairing_code(tx: Transaction, channel: str) -> PairingCode:
    """The channel's current code. Nobody is shown one that is about to expire."""
    current = tx.store.pairing_codes.get(channel)
    if current and current.expires_at - tx.now > tx.limits.pairing_seconds / 10:
        return current
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
    return tx.store.pairing_codes.add(PairingCode(channel, code, tx.now + tx.limits.pairing_seconds))


def admit(tx: Transaction, inbound: Inbound, asker: Asker, chat: Chat, *, quotes_answer: bool) -> bool:
    """Whether the message goes on to the transcript. If not, the reason is recorded."""
    invocation = parse_command(inbound.text)
    reply: Refused | None = None
    if inbound.fingerprint and not tx.store.receipts.is_first(
        f"{chat.channel}:{inbound.fingerprint}", tx.now
    ):
        reason = "replayed"
    elif invocation and invocation.command and invocation.command.name == "pair":
        reason, reply = "pairing", _pair(tx, asker, chat, invocation).refusal()
    elif tx.standing(asker) == "stranger":
        reason = "stranger"
        if not excess_of(tx, inbound.text) and (
            quotes_answer or invocation or addresses_gateway(inbound, tx.store.roster)
        ):
            reply = texts.STRANGER.refusal() if _is_first_in(tx, 86_400, asker, chat) else None
    elif reply := excess_of(tx, inbound.text):
        reason = "too_large"
    elif too_fast := use_allowance(tx, asker):
        reason, reply = "too_fast", too_fast if _is_first_in(tx, 60, asker, chat) else None
    else:
        return True
    key = platform_key(chat.channel, storable(inbound.id))
    tx.store.refusals.add(Refusal(key, chat, asker.person.id, reason, tx.now))
    if reply:
        language = rooms.language_at_the_door(tx, chat, inbound.text, invocation)
        enqueue(tx, new_post(chat, None, texts.worded(reply, language), asker, language))
    return False


def _pair(tx: Transaction, asker: Asker, chat: Chat, invocation: Invocation) -> texts.Phrase:
    current = tx.store.pairing_codes.get(chat.channel)
    typed = storable(invocation.argument).strip("`<> ").upper()
    if (
        not current
        or current.expires_at < tx.now
        or not hmac.compare_digest(typed.encode(), current.code.encode())
    ):
        return texts.WRONG_CODE
    tx.store.pairing_codes.remove(chat.channel)
    owners = tx.store.channels.masked[chat.channel].owners
    tx.store.channels.amend(chat.channel, owners=list(dict.fromkeys((*owners, asker.person.id))))
    announce_team(tx)
    return texts.PAIRED


def _is_first_in(tx: Transaction, seconds: int, asker: Asker, chat: Chat) -> bool:
    key = f"refused:{chat.channel}/{chat.chat_id}/{asker.person.id}/{int(tx.now // seconds)}"
    return tx.store.receipts.is_first(key, tx.now)
