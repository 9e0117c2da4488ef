"""What people and chats are called. Platforms send ids, and a name costs a call, so names are kept."""

from agw_actors.domain.events import WEB, RoomChanged
from agw_actors.domain.messages import Chat, Person, storable
from agw_actors.domain.outbox import platform_key
from agw_actors.domain.rooms import without_topic
from agw_actors.store.tables import Name
from agw_actors.usecases.transaction import Transaction

_FRESH_SECONDS = 7 * 86_400
_RETRY_SECONDS = 3_600
_LONGEST = 60


def named(tx: Transaction, chat: Chat, person: Person) -> Person:
    return Person(person.id, Person(person.id, person.name or _name_of(tx, chat, person.id)).label)


def room_name(tx: Transaction, chat: Chat) -> str:
    parts = (chat.channel, _name_of(tx, chat, chat.chat_id) or chat.chat_id, chat.topic_id)
    return " · ".join(filter(None, parts))


def claim_look_up(tx: Transaction, chat: Chat, platform_id: str) -> bool:
    """Whether the name should be fetched now. If that fails, it is tried again an hour later."""
    key = platform_key(chat.channel, platform_id)
    known = tx.store.names.get(key)
    if known and tx.now < known.fresh_until:
        return False
    tx.store.names.add(Name(key, known.name if known else "", tx.now + _RETRY_SECONDS))
    return True


def learn_name(tx: Transaction, chat: Chat, platform_id: str, name: str) -> None:
    """Of a person, or of the chat itself."""
    name = " ".join(storable(name).split())[:_LONGEST]
    key = platform_key(chat.channel, platform_id)
    known = tx.store.names.get(key)
    if not name or (known and known.name == name and tx.now < known.fresh_until - _RETRY_SECONDS):
        return
    tx.store.names.add(Name(key, name, tx.now + _FRESH_SECONDS))
    for room in tx.store.rooms if platform_id == chat.chat_id else ():
        if room.chat and without_topic(room.chat) == without_topic(chat):
            tx.emit(WEB, RoomChanged("updated", tx.store.rooms.change(room, name=room_name(tx, room.chat))))


def _name_of(tx: Transaction, chat: Chat, platform_id: str) -> str:
    known = tx.store.names.get(platform_key(chat.channel, platform_id))
    return known.name if known else ""
