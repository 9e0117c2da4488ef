"""Adding to a room's transcript. That shows on the web and, through the outbox, in the room's chats."""

from collections.abc import Iterable
from typing import Any

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.budgets import Account
from agw_actors.domain.events import WEB
from agw_actors.domain.listings import Listing
from agw_actors.domain.messages import Attachment, Button, Chat, Message, Post, Role, storable
from agw_actors.domain.rooms import Room, room_id_of
from agw_actors.domain.turns import Turn
from agw_actors.usecases.posting import GATEWAY, chats_of, post_message
from agw_actors.usecases.requests import Request, settle
from agw_actors.usecases.transaction import Transaction


def store_request(tx: Transaction, room: Room, asker: Asker, content: str, **fields: Any) -> Request:
    """A command, which agents do not hear, is an aside between its sender and AGW."""
    person = asker.person
    message = store_message(tx, room, "user", person.name, content, sender_id=person.id, **fields)
    request = Request(message.id, room, asker, aside=not message.heard)
    tx.store.spending.open(Account("request", request.id))
    said_in = room_id_of(asker.chat) if asker.chat else None
    post_message(
        tx, request, message, [chat for chat in chats_of(tx, request) if room_id_of(chat) != said_in]
    )
    tx.defer(settle, room.id, request.id)
    return request


def store_answer(
    tx: Transaction,
    request: Request,
    turn: Turn,
    text: str,
    files: tuple[Attachment, ...],
    changes: Listing | None,
) -> Message:
    fields = {"request_id": request.id, "turn_id": turn.id, "answers_id": turn.cause_id}
    answer = store_message(
        tx, request.room, "agent", turn.agent, text, files=files, changes=changes, **fields
    )
    # A chat that has stopped following meanwhile still gets the end of what it has begun to show.
    drafted = [draft.post.chat for draft in tx.store.drafts if draft.turn_id == turn.id]
    post_message(tx, request, answer, chats_of(tx, request, also=drafted))
    return answer


def notify(tx: Transaction, request: Request, phrase: texts.Phrase, /, **values: object) -> None:
    say(tx, request, phrase(tx.language(request.room), **values))


def say(
    tx: Transaction,
    request: Request,
    text: str,
    *,
    heard: bool = False,
    to: Asker | None = None,
    changes: Listing | None = None,
) -> None:
    """AGW itself speaks, which wakes no agent."""
    post_notice(tx, request, store_notice(tx, request, text, heard=heard, changes=changes), to=to)


def store_notice(
    tx: Transaction, request: Request, text: str, *, heard: bool = False, **fields: Any
) -> Message:
    return store_message(
        tx, request.room, "system", GATEWAY, text, request_id=request.id, heard=heard, **fields
    )


def post_notice(
    tx: Transaction,
    request: Request,
    notice: Message,
    *,
    to: Asker | None,
    buttons: tuple[Button, ...] = (),
    also: Iterable[Chat] = (),
) -> list[Post]:
    """It mentions `to`, in that person's own chat."""
    chats = chats_of(tx, request, also=[to.chat if to else None, *also])
    return post_message(tx, request, notice, chats, to, buttons)


def store_message(
    tx: Transaction, room: Room, role: Role, sender: str, content: str, **fields: Any
) -> Message:
    message_id = tx.store.messages.next_id()
    if role == "user":
        fields.setdefault("request_id", message_id)
    message = Message(
        id=message_id,
        room_id=room.id,
        role=role,
        sender=storable(sender),
        content=storable(content),
        created_at=tx.now,
        size=len(content),
        **fields,
    )
    tx.emit(WEB, tx.store.messages.add(message))
    return message
