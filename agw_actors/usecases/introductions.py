"""Fetching the name of somebody whose first message is a command, which must not wait for it."""

from msgspec.structs import replace

from agw_actors.domain.access import Asker
from agw_actors.domain.events import channel_topic
from agw_actors.domain.messages import Inbound, Needs, Person, Preparing
from agw_actors.domain.outbox import platform_key
from agw_actors.usecases.names import named
from agw_actors.usecases.transaction import Transaction

_NO_ROOM = ""  # So no message waits behind it, and it is never routed.


def ask_for_name(tx: Transaction, asker: Asker) -> None:
    nameless, chat = Person(asker.person.id, ""), asker.chat
    if not (chat and asker.asked_in and asker.person.name == nameless.label):
        return
    errand = Preparing(
        id=f"name:{platform_key(chat.channel, asker.asked_in)}",
        room_id=_NO_ROOM,
        task_id=None,
        chat=chat,
        inbound=Inbound(id=asker.asked_in, where=chat, sender=nameless, text=""),
        needs=Needs(sender_name=True),
        received_at=tx.now,
        seconds=tx.limits.preparing_seconds,
    )
    tx.emit(channel_topic(chat.channel), tx.store.preparing.add(errand))


def conclude_introduction(tx: Transaction, key: str) -> None:
    """If that is all that was being prepared, their logins and tasks take the name."""
    if (errand := tx.store.preparing.get(key)) is None or errand.room_id != _NO_ROOM:
        return
    tx.store.preparing.remove(key)
    person = named(tx, errand.chat, errand.inbound.sender)

    def renamed(asker: Asker) -> Asker:
        return replace(asker, person=person) if asker.is_same_person(Asker(person, errand.chat)) else asker

    for login in tx.store.logins:
        tx.store.logins.change(login, asker=renamed(login.asker))
    for task in tx.store.tasks:
        tx.store.tasks.change(task, creator=renamed(task.creator), asker=renamed(task.asker))
