"""Keeping what people see of a task current: on the web, and in one message in each of its chats."""

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.board import Card
from agw_actors.domain.board_text import board_text
from agw_actors.domain.events import WEB, BoardChanged, channel_topic
from agw_actors.domain.outbox import LivePost
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.tasks import Task, TaskView
from agw_actors.usecases.posting import chats_of, new_post
from agw_actors.usecases.quotas import sends_only_final_answers
from agw_actors.usecases.requests import Request, is_job_held
from agw_actors.usecases.transaction import Transaction

_LONGEST_IN_A_FRAME = 1_000  # Every change sends the whole board.


def task_view(tx: Transaction, task: Task) -> TaskView:
    is_held = task.status == "running" and is_job_held(tx, task)
    status = "paused" if is_held else task.status
    plan_id = task.plan.id if task.plan else None
    branch = task.branch if task.worktrees else None
    return TaskView(task.id, tx.store.rooms[task.id].name, status, task.confirm, plan_id, branch)


def whole_board(tx: Transaction, room_id: str) -> list[Card]:
    return list(tx.store.cards.board(room_id)) if tx.room(room_id).kind == "task" else []


def short_board(tx: Transaction, room_id: str) -> list[Card]:
    return [_shortened(card) for card in tx.store.cards.board(room_id)] if tx.store.tasks.get(room_id) else []


def board_as_text(tx: Transaction, room_id: str) -> str:
    room, task = tx.store.rooms[room_id], task_view(tx, tx.store.tasks[room_id])
    text = board_text(tx.language(room), room.name, task.status, tx.store.cards.board(room_id))
    return f"{text}\n\n{texts.PLAN_WAITS(tx.language(room))}" if tx.store.tasks[room_id].plan else text


def announce_board(tx: Transaction, room_id: str) -> None:
    if not (board := short_board(tx, room_id)):
        return
    tx.emit(WEB, BoardChanged(room_id, board))
    request = Request.driving(tx, tx.store.tasks[room_id])
    for chat in chats_of(tx, request):
        live_id = f"{room_id}/{room_id_of(chat)}"
        if not tx.store.live_posts.get(live_id):
            post = new_post(chat, None, "", request.asker, tx.language(request.room))
            tx.store.live_posts.add(LivePost(id=live_id, room_id=room_id, post=post, is_current=True))
        mark_outdated(tx, tx.store.live_posts[live_id])


def mark_outdated(tx: Transaction, live: LivePost) -> None:
    """Its channel fetches the text when it gets round to it, so a burst of changes is one edit."""
    if live.is_current:
        channel = live.post.chat.channel
        is_thrifty = live.shown_as is not None and sends_only_final_answers(tx, channel)
        tx.emit(
            channel_topic(channel), tx.store.live_posts.change(live, is_current=False, is_thrifty=is_thrifty)
        )


def _shortened(card: Card) -> Card:
    if max(len(card.brief), len(card.result or "")) <= _LONGEST_IN_A_FRAME:
        return card
    return replace(card, brief=_cut(card.brief), result=card.result and _cut(card.result))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_IN_A_FRAME else f"{text[:_LONGEST_IN_A_FRAME]}…"
