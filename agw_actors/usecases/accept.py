"""Accepting a person's message: once, from someone who may speak, and with all that it causes."""

from itertools import takewhile

from msgspec.structs import replace

from agw_actors.domain.access import ADMIN, Asker
from agw_actors.domain.commands import is_talk
from agw_actors.domain.errors import Invalid
from agw_actors.domain.events import channel_topic
from agw_actors.domain.messages import Chat, Inbound, Needs, Preparing, storable
from agw_actors.domain.outbox import platform_key
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.routing import with_implied_mention
from agw_actors.store.receipts import Receipt
from agw_actors.store.tables import Lease
from agw_actors.usecases import rooms
from agw_actors.usecases.admission import admit
from agw_actors.usecases.allowances import check_size, take_allowance
from agw_actors.usecases.leases import check_lease
from agw_actors.usecases.names import learn_name, named
from agw_actors.usecases.preparation import (
    Fetched,
    give_up_on,
    noting_faults,
    plan_preparation,
    prepared,
    report_problems,
    waiting_in,
)
from agw_actors.usecases.routing import answer_shown_as, entered, take_message
from agw_actors.usecases.tasks import current_task_room
from agw_actors.usecases.transaction import Transaction


def accept_message(
    tx: Transaction, inbound: Inbound, *, route_later: bool = False, member_of: Chat | None = None
) -> int | None:
    """Returns the message's id, or None if a chat's message was turned away or is being prepared.

    With `route_later`, a chat's talk is only stored, until `route_waiting`.
    `member_of` is the chat of a member who writes on the web.
    """
    where = inbound.where
    key = platform_key(_source_of(inbound), storable(inbound.id))
    if receipt := tx.store.receipts.get(key):
        return receipt.message_id
    if isinstance(where, Chat):
        message_id = _from_chat(tx, inbound, where, route_later)
    else:
        asker = Asker(inbound.sender, member_of=member_of)
        message_id = _from_web(tx, inbound, token.asker if (token := tx.token_of(asker)) else asker, where)
    return tx.store.receipts.add(Receipt(key, message_id, tx.now)).message_id


def finish_preparing(tx: Transaction, lease: Lease, key: str, fetched: Fetched) -> None:
    check_lease(tx, lease)
    if (preparing := tx.store.preparing.get(key)) and not preparing.is_ready:
        inbound, problems = prepared(tx, preparing, fetched), tuple(map(storable, fetched.problems))
        tx.store.preparing.change(preparing, inbound=inbound, needs=Needs(), problems=problems)
        release_prepared(tx, preparing.chat)


def route_waiting(tx: Transaction, channel: str) -> None:
    for chat in {waiting.room_id: waiting.chat for waiting in tx.store.preparing}.values():
        if chat.channel == channel:
            release_prepared(tx, chat)


def release_prepared(tx: Transaction, chat: Chat) -> None:
    """Routes the messages that need wait no longer."""
    for ready in takewhile(lambda waiting: waiting.is_ready, waiting_in(tx, chat)):
        tx.store.preparing.remove(ready.id)
        if ready.id in tx.gateway.unroutable:
            message_id = give_up_on(tx, ready, _asker(tx, ready.inbound, ready.chat))
        else:
            with noting_faults(tx, ready):
                message_id = _take_from_chat(tx, ready.inbound, ready.chat, ready.task_id)
        tx.store.receipts.add(Receipt(ready.id, message_id, ready.received_at))
        if ready.problems and (message := tx.store.messages.get(message_id)):
            report_problems(tx, ready, message, _asker(tx, ready.inbound, ready.chat))


def _source_of(inbound: Inbound) -> str:
    """What its id is unique within. Two scripts may well choose the same one."""
    if isinstance(inbound.where, Chat):
        return inbound.where.channel
    return f"web:{inbound.where}" + f":{inbound.sender.id}" * (inbound.sender != ADMIN)


def _from_web(tx: Transaction, inbound: Inbound, asker: Asker, room_id: str) -> int:
    room = tx.room_for(asker, room_id)
    if not (inbound.text or inbound.files):
        raise Invalid("The message is empty.")
    check_size(tx, inbound.text)
    take_allowance(tx, asker)
    return take_message(tx, inbound, asker, here=room, current=room)


def _from_chat(tx: Transaction, inbound: Inbound, chat: Chat, route_later: bool) -> int | None:
    quotes_answer = answer_shown_as(tx, chat, inbound.quoted_id) is not None
    asker = _asker(tx, inbound, chat)
    if not admit(tx, inbound, asker, chat, quotes_answer=quotes_answer):
        return None
    for person in inbound.introduces:
        learn_name(tx, chat, person.id, person.name)
    inbound = with_implied_mention(inbound, tx.store.roster)
    task_id = task.id if (task := current_task_room(tx, asker)) else None
    if not (is_talk(inbound.text) or inbound.remote_files):  # Commands never wait.
        release_prepared(tx, chat)
        return _take_from_chat(tx, inbound, chat, task_id)
    inbound, needs = plan_preparation(tx, inbound, chat)
    # Talk keeps its order behind a message that is being prepared.
    if not (needs or route_later or waiting_in(tx, chat)):
        return _take_from_chat(tx, inbound, chat, task_id)
    preparing = Preparing(
        id=platform_key(chat.channel, storable(inbound.id)),
        room_id=room_id_of(chat),
        task_id=task_id,
        chat=chat,
        inbound=replace(inbound, text=storable(inbound.text)),
        needs=needs,
        received_at=tx.now,
        seconds=tx.limits.preparing_seconds,
    )
    tx.store.preparing.add(preparing)
    if needs:
        tx.emit(channel_topic(chat.channel), preparing)
    return None


def _asker(tx: Transaction, inbound: Inbound, chat: Chat) -> Asker:
    return Asker(named(tx, chat, inbound.sender), chat, None if inbound.is_click else inbound.id)


def _take_from_chat(tx: Transaction, inbound: Inbound, chat: Chat, task_id: str | None) -> int:
    asker = _asker(tx, inbound, chat)
    if not chat.is_group:
        learn_name(tx, chat, chat.chat_id, asker.person.name)
    here = rooms.room_of_chat(tx, chat)
    return take_message(tx, inbound, asker, here=here, current=entered(tx, asker, task_id) or here)
