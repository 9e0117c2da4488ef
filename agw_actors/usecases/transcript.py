"""Adding to a room's transcript. That shows on the web and, through the outbox, in the room's chats."""

import uuid
from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.board import is_at_rest
from agw_actors.domain.budgets import Account
from agw_actors.domain.events import WEB, RequestEnded, channel_topic
from agw_actors.domain.language import Language
from agw_actors.domain.listings import Listing, listing_text
from agw_actors.domain.messages import Attachment, Button, Chat, Message, Post, Role, storable
from agw_actors.domain.outbox import Delivery, Undelivered
from agw_actors.domain.rooms import Room, room_id_of
from agw_actors.domain.tasks import Follower, Task
from agw_actors.domain.turns import Turn
from agw_actors.usecases.transaction import Transaction

GATEWAY = "AGW"


class Request(Struct, frozen=True):
    """A person's message, as the thing that notices and answers belong to."""

    id: int
    room: Room
    asker: Asker
    aside: bool = False  # A task's other chats are not shown the replies, as to `/help`.

    def in_public(self) -> "Request":
        """For what a command causes that concerns everybody who follows the room."""
        return replace(self, aside=False)

    @classmethod
    def behind(cls, tx: Transaction, turn: Turn) -> "Request":
        return cls(turn.request_id, tx.store.rooms[turn.room_id], turn.asker)

    @classmethod
    def driving(cls, tx: Transaction, task: Task) -> "Request":
        return cls(task.request_id, tx.store.rooms[task.id], task.asker)


def store_request(tx: Transaction, room: Room, asker: Asker, content: str, **fields: Any) -> Request:
    """A command, which agents do not hear, is an aside between its sender and AGW."""
    person = asker.person
    message = store_message(tx, room, "user", person.name, content, sender_id=person.id, **fields)
    request = Request(message.id, room, asker, aside=not message.heard)
    tx.store.spending.open(Account("request", request.id))
    said_in = room_id_of(asker.chat) if asker.chat else None
    _send(tx, request, message, [chat for chat in chats_of(tx, request) if room_id_of(chat) != said_in])
    tx.defer(settle, room.id, request.id)
    return request


def settle(tx: Transaction, room_id: str, request_id: int) -> None:
    """Announces a request's end, if nothing more will come of it."""
    if not is_open(tx, room_id, request_id):
        tx.emit(WEB, RequestEnded(room_id, request_id))


def is_open(tx: Transaction, room_id: str, request_id: int) -> bool:
    task = tx.store.tasks.get(room_id)
    if is_held(tx, room_id, request_id):
        return False
    if tx.store.turns.has_open(request_id) or (task is not None and request_id in task.open_requests):
        return True
    return any(restore.request_id == request_id for restore in tx.store.restores)


def is_held(tx: Transaction, room_id: str, request_id: int) -> bool:
    """Whether all that is left of the request, or of the job that it is part of, waits for a person."""
    task = tx.store.tasks.get(room_id)
    if task and request_id in task.open_requests:
        return is_job_held(tx, task)
    return tx.store.turns.are_all_held(lambda turn: turn.request_id == request_id)


def is_job_held(tx: Transaction, task: Task) -> bool:
    """By a budget, or until its plan is started."""
    if task.plan and not tx.store.turns.open_in(task.id):
        return is_at_rest(tx.store.cards.board(task.id))
    return tx.store.turns.are_all_held(lambda turn: turn.room_id == task.id)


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
    _send(tx, request, answer, chats_of(tx, request, also=drafted))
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
    return _send(tx, request, notice, chats, to, buttons)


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


def _send(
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


def _is_in(asker: Asker, chat: Chat) -> bool:
    return asker.chat is not None and room_id_of(asker.chat) == room_id_of(chat)
