"""Accepting a person's message: once, from someone who may speak, and with all that it causes."""

from itertools import takewhile

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.commands import Invocation, parse_command
from agw_actors.domain.errors import Invalid, TooLarge
from agw_actors.domain.events import channel_topic
from agw_actors.domain.messages import Chat, Inbound, Needs, Preparing, storable
from agw_actors.domain.outbox import Sent, platform_key
from agw_actors.domain.rooms import Room, room_id_of
from agw_actors.domain.routing import route, with_implied_mention
from agw_actors.domain.tasks import may_follow
from agw_actors.store.receipts import Receipt
from agw_actors.store.tables import Lease
from agw_actors.usecases import commands, rooms
from agw_actors.usecases.admission import admit
from agw_actors.usecases.leases import check_lease
from agw_actors.usecases.names import learn_name, named
from agw_actors.usecases.preparation import Fetched, plan_preparation, prepared, waiting_in
from agw_actors.usecases.talk import take_talk
from agw_actors.usecases.tasks import current_task_room
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import Request, notify, store_request


def accept_message(tx: Transaction, inbound: Inbound, *, route_later: bool = False) -> int | None:
    """Returns the message's id, or None if a chat's message was turned away or is being prepared.

    With `route_later`, a chat's talk is only stored, until `route_waiting`.
    """
    where = inbound.where
    key = platform_key(where.channel if isinstance(where, Chat) else f"web:{where}", storable(inbound.id))
    if receipt := tx.store.receipts.get(key):
        return receipt.message_id
    if isinstance(where, Chat):
        message_id = _from_chat(tx, inbound, where, route_later)
    else:
        message_id = _from_web(tx, inbound, where)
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
        message_id = _take_from_chat(tx, ready.inbound, ready.chat)
        tx.store.receipts.add(Receipt(ready.id, message_id, ready.received_at))
        if ready.problems and (message := tx.store.messages.get(message_id)):
            request = Request(
                message_id, tx.store.rooms[message.room_id], _asker(tx, ready.inbound, ready.chat)
            )
            notify(tx, request, texts.NOT_FETCHED, problems=", ".join(ready.problems))


def _from_web(tx: Transaction, inbound: Inbound, room_id: str) -> int:
    room = tx.room(room_id)
    if not (inbound.text or inbound.files):
        raise Invalid("The message is empty.")
    if (size := inbound.size) > tx.limits.message_bytes:
        raise TooLarge(texts.TOO_LARGE("en", size=size, limit=tx.limits.message_bytes))
    return _take(tx, inbound, room, Asker(inbound.sender), quoted=None)


def _from_chat(tx: Transaction, inbound: Inbound, chat: Chat, route_later: bool) -> int | None:
    quotes_answer = _quoted_answer(tx, inbound, chat) is not None
    if not admit(tx, inbound, _asker(tx, inbound, chat), chat, quotes_answer=quotes_answer):
        return None
    for person in inbound.introduces:
        learn_name(tx, chat, person.id, person.name)
    inbound = with_implied_mention(inbound, tx.store.roster)
    if parse_command(inbound.text) and not inbound.remote_files:  # Commands never wait.
        release_prepared(tx, chat)
        return _take_from_chat(tx, inbound, chat)
    inbound, needs = plan_preparation(tx, inbound, chat)
    # Talk keeps its order behind a message that is being prepared.
    if not (needs or route_later or waiting_in(tx, chat)):
        return _take_from_chat(tx, inbound, chat)
    preparing = Preparing(
        id=platform_key(chat.channel, storable(inbound.id)),
        room_id=room_id_of(chat),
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


def _quoted_answer(tx: Transaction, inbound: Inbound, chat: Chat) -> Sent | None:
    quoted = rooms.find_sent(tx, chat.channel, inbound.quoted_id)
    return quoted if quoted and quoted.agent else None


def _take_from_chat(tx: Transaction, inbound: Inbound, chat: Chat) -> int:
    asker = _asker(tx, inbound, chat)
    if not chat.is_group:
        learn_name(tx, chat, chat.chat_id, asker.person.name)
    return _take(tx, inbound, rooms.room_of_chat(tx, chat), asker, _quoted_answer(tx, inbound, chat))


def _take(tx: Transaction, inbound: Inbound, here: Room, asker: Asker, quoted: Sent | None) -> int:
    """`here` is where it was written. Its sender may be following a task from there."""
    invocation = parse_command(inbound.text)
    here = rooms.note_language(tx, here, inbound.text, invocation)
    current = current_task_room(tx, asker) or here
    if invocation:
        room = current if invocation.command and invocation.command.in_task else here
        return _take_command(tx, inbound, room, asker, invocation)
    quoted_room = tx.store.rooms[quoted.room_id] if quoted else None
    quoted_agent = tx.store.roster.agents.get(quoted.agent or "") if quoted else None
    routed = route(inbound, tx.store.roster, quiet=rooms.quiet_room(tx, here).quiet, quoted=quoted_agent)
    if quoted_room and routed.agents == [quoted_agent] and _may_enter(tx, asker, quoted_room):
        current = quoted_room
    # Talk among people is the chat's, whichever task the speaker follows. A lone file waits where they write.
    is_for_task = routed.agents or (routed.unrouted == "no_text" and (inbound.files or inbound.citation))
    return take_talk(tx, inbound, current if is_for_task else here, asker, routed)


def _take_command(tx: Transaction, inbound: Inbound, room: Room, asker: Asker, invocation: Invocation) -> int:
    room = rooms.note_language(tx, room, inbound.text, invocation)
    content, heard = commands.as_transcribed(invocation, inbound.text)
    if (age := inbound.age(tx.now)) > tx.limits.late_seconds:  # It was about things as they stood then.
        request = store_request(tx, room, asker, content, heard=False, ignored="too_old")
        notify(tx, request, texts.TOO_OLD, age=texts.duration(tx.language(room), age))
        return request.id
    request = store_request(tx, room, asker, content, heard=heard, files=inbound.files)
    commands.run(tx, request, invocation)
    return request.id


def _may_enter(tx: Transaction, asker: Asker, room: Room) -> bool:
    task = tx.store.tasks.get(room.id)
    return not room.deleted_at and (task is None or may_follow(task, asker, tx.standing(asker)))
