"""Which chats show a room, and putting its messages into their outbox."""

import uuid
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.events import channel_topic
from agw_actors.domain.language import Language
from agw_actors.domain.listings import listing_text
from agw_actors.domain.messages import Button, Chat, Message, Post
from agw_actors.domain.outbox import Delivery, Undelivered
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.tasks import Follower
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction

GATEWAY = "AGW"


def post_message(
    tx: Transaction,
    request: Request,
    message: Message,
    chats: list[Chat],
    to: Asker | None = None,
    buttons: tuple[Button, ...] = (),
) -> list[Post]:
    author = None if message.role == "system" else message.sender
    agent = message.sender if message.role == "agent" else None
    about = {"room_id": message.room_id, "message_id": message.id, "turn_id": message.turn_id, "agent": agent}
    text = message.content
    if message.changes:
        text += "\n\n" + listing_text(message.changes, tx.language(request.room))
    posts = []
    for chat in chats:
        mentions = to.person if to and _is_in(to, chat) else None
        post = replace(post_for(tx, request, chat, author, text), mentions=mentions, buttons=buttons)
        enqueue(tx, post, files=message.files, **about)
        posts.append(post)
    return posts


def chats_of(tx: Transaction, request: Request, also: Iterable[Chat | None] = ()) -> list[Chat]:
    """Where the room shows. A task shows to its asker, and wherever somebody follows it."""
    room = request.room
    chats = [room.chat, *also]
    if room.kind == "task":
        chats.append(request.asker.chat)
        chats += [
            follower.who.chat
            for follower in (() if request.aside else tx.store.followers)
            if follower.task_id == room.id and is_following(tx, follower)
        ]
    connected = (chat for chat in chats if chat and chat.channel in tx.store.channels.masked)
    return list({room_id_of(chat): chat for chat in connected}.values())


def is_following(tx: Transaction, follower: Follower) -> bool:
    """That lasts only for as long as the right to."""
    return follower.active and tx.may_enter(follower.who, tx.store.rooms[follower.task_id])


def post_for(tx: Transaction, request: Request, chat: Chat, author: str | None, text: str) -> Post:
    if request.room.kind == "task":
        author = f"{author or GATEWAY} · {request.room.name}"
    return new_post(chat, author, text, request.asker, tx.language(request.room))


def new_post(chat: Chat, author: str | None, text: str, asker: Asker, language: Language) -> Post:
    reply_to = asker.asked_in if _is_in(asker, chat) else None
    return Post(
        key=uuid.uuid4().hex, chat=chat, author=author, text=text, reply_to=reply_to, language=language
    )


def enqueue(tx: Transaction, post: Post, **fields: Any) -> None:
    delivery = Delivery(id=tx.store.outbox.next_id(), post=post, created_at=tx.now, **fields)
    tx.emit(channel_topic(post.chat.channel), tx.store.outbox.add(delivery))


def retire_buttons(tx: Transaction, posts: Iterable[Post], note: texts.Phrase, /, **values: object) -> None:
    """The note takes their place."""
    for post in posts:
        if post.chat.channel in tx.store.channels.masked:
            amended = replace(post, key=uuid.uuid4().hex, buttons=())
            enqueue(tx, amended, amends=post.key, note=note(post.language, **values))


def note_undelivered(tx: Transaction, delivery: Delivery, cause: str) -> None:
    if delivery.room_id and delivery.message_id:
        post = delivery.post
        tx.store.undelivered.add(
            Undelivered(post.key, delivery.room_id, delivery.message_id, post.chat.channel, cause, tx.now)
        )


def _is_in(asker: Asker, chat: Chat) -> bool:
    return asker.chat is not None and room_id_of(asker.chat) == room_id_of(chat)
