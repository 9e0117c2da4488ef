"""Accepting a person's message: once, from someone who may speak, and with all that it causes."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.commands import parse_command
from agw_actors.domain.errors import Invalid, TooLarge
from agw_actors.domain.messages import Chat, Inbound, storable
from agw_actors.domain.outbox import Sent, platform_key
from agw_actors.domain.rooms import Room
from agw_actors.domain.routing import Route, route
from agw_actors.store.receipts import Receipt
from agw_actors.usecases import commands, mailboxes, rooms
from agw_actors.usecases.admission import admit
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import Request, notify, send_to_chats, store_message


def accept_message(tx: Transaction, inbound: Inbound) -> int | None:
    """Returns the message's id, or None if a chat's message was turned away. A repeat gets the same."""
    where = inbound.where
    key = platform_key(where.channel if isinstance(where, Chat) else f"web:{where}", storable(inbound.id))
    if receipt := tx.store.receipts.get(key):
        return receipt.message_id
    message_id = _from_chat(tx, inbound, where) if isinstance(where, Chat) else _from_web(tx, inbound, where)
    return tx.store.receipts.add(Receipt(key, message_id, tx.now)).message_id


def _from_web(tx: Transaction, inbound: Inbound, room_id: str) -> int:
    room = tx.room(room_id)
    if not inbound.text:
        raise Invalid("The message is empty.")
    if (size := inbound.size) > tx.limits.message_bytes:
        raise TooLarge(texts.TOO_LARGE("en", size=size, limit=tx.limits.message_bytes))
    return _take(tx, inbound, room, Asker(inbound.sender), quoted=None)


def _from_chat(tx: Transaction, inbound: Inbound, chat: Chat) -> int | None:
    asker = Asker(inbound.sender, chat, inbound.id)
    quoted = rooms.find_sent(tx, chat.channel, inbound.quoted_id)
    answer = quoted if quoted and quoted.agent else None
    if not admit(tx, inbound, asker, chat, quotes_answer=answer is not None):
        return None
    return _take(tx, inbound, rooms.room_of_chat(tx, chat), asker, answer)


def _take(tx: Transaction, inbound: Inbound, room: Room, asker: Asker, quoted: Sent | None) -> int:
    invocation = parse_command(inbound.text)
    room = rooms.note_language(tx, room, inbound.text, invocation)
    if invocation:
        content, heard = commands.as_transcribed(invocation, inbound.text)
        request = _store(tx, inbound, room, asker, content, heard=heard)
        commands.run(tx, request, invocation)
    else:
        request = _take_talk(tx, inbound, room, asker, quoted)
    mailboxes.settle(tx, request.room.id, request.id)
    return request.id


def _take_talk(tx: Transaction, inbound: Inbound, room: Room, asker: Asker, quoted: Sent | None) -> Request:
    roster = tx.store.roster
    quoted_agent = roster.agents.get(quoted.agent or "") if quoted else None
    routed = route(inbound, roster, quiet=rooms.quiet_room(tx, room).quiet, quoted=quoted_agent)
    if quoted and routed.agents == [quoted_agent]:
        room = tx.room(quoted.room_id)
    content = inbound.text or texts.NO_TEXT(tx.language(room))
    request = _store(tx, inbound, room, asker, content, heard=bool(inbound.text), ignored=routed.unrouted)
    _explain(tx, request, inbound, routed)
    for agent in routed.agents:
        mailboxes.give_turn(tx, request, agent, request.id)
    return request


def _store(
    tx: Transaction, inbound: Inbound, room: Room, asker: Asker, content: str, **fields: object
) -> Request:
    sender = inbound.sender
    message = store_message(tx, room, "user", sender.name, content, sender_id=sender.id, **fields)
    request = Request(message.id, room, asker)
    if asker.chat is None:
        send_to_chats(tx, request, message)
    return request


def _explain(tx: Transaction, request: Request, inbound: Inbound, routed: Route) -> None:
    for typed, agent in routed.near_misses.items():
        notify(tx, request, texts.DID_YOU_MEAN, typed=typed, agent=agent)
    if routed.unrouted == "no_master":
        names = ", ".join(f"@{name}" for name in tx.store.roster.agents)
        notify(tx, request, texts.NO_MASTER if names else texts.NO_AGENTS, agents=names)
    elif routed.unrouted == "no_text" and inbound.mentions_bot and not inbound.has_attachments:
        notify(tx, request, texts.HELP)
    if inbound.has_attachments and (routed.agents or inbound.mentions_bot or inbound.in_private):
        notify(tx, request, texts.NO_ATTACHMENTS)
