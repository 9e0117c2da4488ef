"""The rooms of chats and topics, which are made when someone first speaks there."""

from agw_actors.domain.commands import Invocation
from agw_actors.domain.events import WEB, RoomChanged
from agw_actors.domain.language import Language, has_chinese, language_of
from agw_actors.domain.messages import Chat, Message
from agw_actors.domain.outbox import Sent, platform_key
from agw_actors.domain.rooms import Room, room_id_of, without_topic
from agw_actors.usecases.names import room_name
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import store_message


def room_of_chat(tx: Transaction, chat: Chat) -> Room:
    if room := tx.store.rooms.get(room_id_of(chat)):
        return room
    parent = room_of_chat(tx, without_topic(chat)) if chat.topic_id else None
    room = add_room(
        tx,
        Room(
            id=room_id_of(chat),
            name=room_name(tx, chat),
            kind="topic" if parent else "chat",
            language=parent.language if parent else "en",
            created_at=tx.now,
            chat=chat,
        ),
    )
    if parent:
        _copy_root_message(tx, room, chat)
    return room


def add_room(tx: Transaction, room: Room) -> Room:
    tx.emit(WEB, RoomChanged("created", room))
    tx.store.messages.open_room(room.id)
    return tx.store.rooms.add(room)


def quiet_room(tx: Transaction, room: Room) -> Room:
    """The room whose `quiet` counts for this one."""
    return room_of_chat(tx, without_topic(room.chat)) if room.chat else room


def find_sent(tx: Transaction, channel: str, platform_id: str | None) -> Sent | None:
    if platform_id is None:
        return None
    key = platform_key(channel, platform_id)
    return next(iter(tx.store.sent.select("WHERE id = ? ORDER BY message_id NULLS LAST", key)), None)


def find_message(tx: Transaction, channel: str, platform_id: str | None) -> Message | None:
    """A recent one of a person's, or any of AGW's own."""
    if platform_id is None:
        return None
    known = tx.store.receipts.get(platform_key(channel, platform_id)) or find_sent(tx, channel, platform_id)
    return tx.store.messages.get(known.message_id) if known and known.message_id else None


def note_language(tx: Transaction, room: Room, text: str, invocation: Invocation | None) -> Room:
    language = _language_of(text, invocation)
    return tx.store.rooms.change(room, language=language) if language and language != room.language else room


def language_at_the_door(tx: Transaction, chat: Chat, text: str, invocation: Invocation | None) -> Language:
    """For a reply to someone who may not change the room, or make one."""
    if (chosen := tx.gateway.config.language) != "auto":
        return chosen
    room = tx.store.rooms.get(room_id_of(chat))
    return _language_of(text, invocation) or (room.language if room else "en")


def _language_of(text: str, invocation: Invocation | None) -> Language | None:
    if invocation:  # Its argument is usually a name, which says nothing.
        return "zh" if has_chinese(invocation.typed) else None
    return language_of(text)


def _copy_root_message(tx: Transaction, room: Room, chat: Chat) -> None:
    if root := find_message(tx, chat.channel, chat.topic_root):
        store_message(
            tx, room, root.role, root.sender, root.content, request_id=root.request_id, heard=root.heard
        )
