"""Adding to a room's transcript. That shows on the web and, through the outbox, in the room's chat."""

import uuid
from typing import Any

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.events import WEB, channel_topic
from agw_actors.domain.messages import Chat, Message, Post, Role, storable
from agw_actors.domain.outbox import Delivery
from agw_actors.domain.rooms import Room
from agw_actors.domain.turns import Turn
from agw_actors.usecases.transaction import Transaction

GATEWAY = "AGW"


class Request:
    """A person's message, as the thing that notices and answers belong to."""

    def __init__(self, request_id: int, room: Room, asker: Asker) -> None:
        self.id = request_id
        self.room = room
        self.asker = asker

    @classmethod
    def behind(cls, tx: Transaction, turn: Turn) -> "Request":
        return cls(turn.request_id, tx.store.rooms[turn.room_id], turn.asker)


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
        **fields,
    )
    tx.emit(WEB, tx.store.messages.add(message))
    return message


def notify(tx: Transaction, request: Request, phrase: texts.Phrase, /, **values: object) -> None:
    say(tx, request, phrase(tx.language(request.room), **values))


def say(tx: Transaction, request: Request, text: str, *, heard: bool = False) -> None:
    """AGW itself speaks. That wakes nobody."""
    message = store_message(tx, request.room, "system", GATEWAY, text, request_id=request.id, heard=heard)
    send_to_chats(tx, request, message)


def send_to_chats(tx: Transaction, request: Request, message: Message) -> None:
    author = None if message.role == "system" else message.sender
    for post in posts_for(tx, request, author, message.content):
        enqueue(tx, post, room_id=message.room_id, message_id=message.id, turn_id=message.turn_id)


def posts_for(tx: Transaction, request: Request, author: str | None, text: str) -> list[Post]:
    """One for each chat in which the request's room shows."""
    chat = request.room.chat
    if chat is None or chat.channel not in tx.store.channels.masked:
        return []
    return [new_post(chat, author, text, request.asker)]


def new_post(chat: Chat, author: str | None, text: str, asker: Asker) -> Post:
    asked_here = asker.chat is not None and asker.chat.topic_id == chat.topic_id
    reply_to = asker.asked_in if asked_here else None
    return Post(key=uuid.uuid4().hex, chat=chat, author=author, text=text, reply_to=reply_to)


def enqueue(tx: Transaction, post: Post, **fields: Any) -> None:
    delivery = Delivery(id=tx.store.outbox.next_id(), post=post, created_at=tx.now, **fields)
    tx.emit(channel_topic(post.chat.channel), tx.store.outbox.add(delivery))
