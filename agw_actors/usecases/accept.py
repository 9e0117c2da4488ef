"""Accepting a person's message: once, from someone who may speak, and with all that it causes."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.commands import parse_command
from agw_actors.domain.errors import Invalid, TooLarge
from agw_actors.domain.messages import Chat, Inbound, storable
from agw_actors.domain.outbox import Sent, platform_key
from agw_actors.domain.rooms import Room
from agw_actors.domain.routing import route
from agw_actors.domain.tasks import may_follow
from agw_actors.store.receipts import Receipt
from agw_actors.usecases import commands, rooms
from agw_actors.usecases.admission import admit
from agw_actors.usecases.talk import take_talk
from agw_actors.usecases.tasks import current_task_room
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import store_request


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
    if not (inbound.text or inbound.files):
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


def _take(tx: Transaction, inbound: Inbound, here: Room, asker: Asker, quoted: Sent | None) -> int:
    """`here` is where it was written. Its sender may be following a task from there."""
    invocation = parse_command(inbound.text)
    here = rooms.note_language(tx, here, inbound.text, invocation)
    current = current_task_room(tx, asker) or here
    if invocation:
        room = current if invocation.command and invocation.command.in_task else here
        room = rooms.note_language(tx, room, inbound.text, invocation)
        content, heard = commands.as_transcribed(invocation, inbound.text)
        request = store_request(tx, room, asker, content, heard=heard, files=inbound.files)
        commands.run(tx, request, invocation)
        return request.id
    quoted_room = tx.store.rooms[quoted.room_id] if quoted else None
    quoted_agent = tx.store.roster.agents.get(quoted.agent or "") if quoted else None
    routed = route(inbound, tx.store.roster, quiet=rooms.quiet_room(tx, here).quiet, quoted=quoted_agent)
    if quoted_room and routed.agents == [quoted_agent] and _may_enter(tx, asker, quoted_room):
        current = quoted_room
    # Talk among people is the chat's, whichever task the speaker follows.
    return take_talk(tx, inbound, current if routed.agents else here, asker, routed)


def _may_enter(tx: Transaction, asker: Asker, room: Room) -> bool:
    task = tx.store.tasks.get(room.id)
    return not room.deleted_at and (task is None or may_follow(task, asker, tx.standing(asker)))
