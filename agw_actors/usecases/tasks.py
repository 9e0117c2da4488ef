"""Creating, following, resuming and deleting tasks."""

import secrets

from agw_actors.domain import board as rules
from agw_actors.domain import texts
from agw_actors.domain.access import ADMIN, Asker
from agw_actors.domain.budgets import Account
from agw_actors.domain.errors import Conflict, Forbidden, NotFound
from agw_actors.domain.events import WEB, RoomChanged, TaskChanged
from agw_actors.domain.language import Language, language_of
from agw_actors.domain.messages import Attachment, Inbound, storable
from agw_actors.domain.rooms import Room
from agw_actors.domain.routing import Route, route
from agw_actors.domain.tasks import Follower, Task, TaskView, is_of_chat
from agw_actors.usecases import jobs, mailboxes
from agw_actors.usecases.board_edits import cancel_cards
from agw_actors.usecases.board_views import announce_board, task_view
from agw_actors.usecases.budgets import spent_budget, why_held
from agw_actors.usecases.cards import save_cards
from agw_actors.usecases.plans import drop_plan
from agw_actors.usecases.posting import is_following
from agw_actors.usecases.question_states import close_question
from agw_actors.usecases.requests import Request
from agw_actors.usecases.rooms import add_room
from agw_actors.usecases.talk import take_talk
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, say

_LONGEST_NAME = 100


def list_tasks(tx: Transaction, *, deleted: bool = False) -> list[TaskView]:
    """Oldest first."""
    return [task_view(tx, task) for task in tasks_for(tx, Asker(ADMIN), deleted=deleted)]


def get_task(tx: Transaction, task_id: str) -> Task:
    if (task := tx.store.tasks.get(tx.room(task_id).id)) is None:
        raise NotFound(f"The room {task_id!r} is not a task.")
    return task


def new_task_id() -> str:
    return f"task-{secrets.token_hex(8)}"


def create_task(
    tx: Transaction,
    task_id: str,
    name: str,
    creator: Asker,
    language: Language = "en",
    *,
    confirm: bool = False,
) -> TaskView:
    """The caller chooses the id, so that a repeated call makes no second task."""
    if (task := tx.store.tasks.get(task_id)) is None:
        if (token := tx.token_of(creator)) and token.rooms:
            raise texts.TOKEN_MAKES_NO_TASKS.refusal(Forbidden)
        name = _free_name(tx, name, creator, task_id)
        add_room(
            tx,
            Room(
                id=task_id, name=name, kind="task", language=language_of(name) or language, created_at=tx.now
            ),
        )
        task = tx.store.tasks.add(Task(id=task_id, creator=creator, asker=creator, confirm=confirm))
        tx.store.spending.open(Account("task", task_id))
        tx.emit(WEB, TaskChanged("created", task_view(tx, task)))
    return task_view(tx, task)


def state_goal(
    tx: Transaction,
    task_id: str,
    asker: Asker,
    goal: str,
    files: tuple[Attachment, ...] = (),
    citation: str = "",
) -> int:
    inbound = Inbound(
        id=task_id, where=task_id, sender=asker.person, text=goal, files=files, citation=citation
    )
    # Names in a goal say who should take part. It is still the master who plans.
    master = tx.store.roster.master
    routed = (
        Route([master], "master")
        if master and goal
        else route(inbound, tx.store.roster, quiet=False, quoted=None)
    )
    return take_talk(tx, inbound, tx.room(task_id), asker, routed)


def rename_task(tx: Transaction, task_id: str, name: str) -> TaskView:
    task = get_task(tx, task_id)
    room = tx.store.rooms.change(tx.room(task_id), name=_free_name(tx, name, task.creator, task_id))
    tx.emit(WEB, RoomChanged("updated", room))
    tx.emit(WEB, TaskChanged("updated", view := task_view(tx, task)))
    tx.defer(announce_board, task_id)
    return view


def resume_task(tx: Transaction, request: Request) -> None:
    """Renews the limits and runs the board again, failed cards included."""
    task, board = tx.store.tasks[request.room.id], tx.store.cards.board(request.room.id)
    for turn in tx.store.turns.held():
        if (turn.room_id, task.status) == (task.id, "running") and (budget := spent_budget(tx, turn)):
            say(tx, request, why_held(tx, tx.language(request.room), budget))
            return
    unfinished = [card.number for card in board if card.state in rules.UNFINISHED]
    owed = task.review != "none" and (task.plan_error or any(card.state != "cancelled" for card in board))
    has_work = unfinished or owed or task.plan or tx.store.turns.open_in(task.id)
    if task.plan:
        notify(tx, request, texts.PLAN_WAITS)
    if task.status == "paused":
        task = jobs.set_status(tx, task, "running" if has_work else "done" if board else "idle")
    if not (unfinished or owed):
        tx.store.tasks.change(task, review="none")
        notify(
            tx, request, texts.TASK_RESUMED if has_work else texts.NOTHING_TO_RESUME, name=request.room.name
        )
        return
    notify(tx, request, texts.TASK_RESUMED, name=request.room.name)
    failed = [card for card in board if card.state == "failed" and tx.may_act_for(request.asker, card.asker)]
    save_cards(tx, task.id, [rules.moved(card, "retry", result=None) for card in failed])
    task = jobs.drive(tx, request, min(unfinished, default=task.first_card), takes_over=False)
    is_reviewing = any(turn.purpose == "review" for turn in tx.store.turns.open_in(task.id))
    tx.store.tasks.change(task, round=1, review=task.review if is_reviewing else "due")


def delete_task(tx: Transaction, task_id: str) -> None:
    """Its transcript and its board stay in the ledger, so that it can be restored."""
    task = get_task(tx, task_id)
    cancel_cards(
        tx, task_id, [card for card in tx.store.cards.board(task_id) if card.state in rules.UNFINISHED]
    )
    mailboxes.cancel_turns(tx, tx.store.turns.open_in(task_id))
    for question in tx.store.questions:
        if question.room_id == task_id:
            close_question(tx, question)
    drop_plan(tx, task_id)
    jobs.close(tx, task, "paused" if task.status == "running" else task.status, "cancelled")
    for follower in tx.store.followers:
        if follower.task_id == task_id:
            tx.store.followers.remove(follower.id)
    tx.emit(WEB, RoomChanged("deleted", tx.store.rooms.change(tx.room(task_id), deleted_at=tx.now)))
    tx.emit(WEB, TaskChanged("deleted", task_view(tx, tx.store.tasks[task_id])))


def restore_task(tx: Transaction, task_id: str) -> TaskView:
    if (task := tx.store.tasks.get(task_id)) is None:
        raise NotFound(f"There is no task {task_id[:80]!r}.")
    room = tx.store.rooms[task_id]
    if room.deleted_at:
        name = (
            f"{room.name} ({task_id[-4:]})" if _is_taken(tx, room.name, task.creator, task_id) else room.name
        )
        tx.emit(WEB, RoomChanged("created", tx.store.rooms.change(room, name=name, deleted_at=None)))
        tx.emit(WEB, TaskChanged("created", task_view(tx, task)))
    return task_view(tx, task)


def tasks_for(tx: Transaction, asker: Asker, *, deleted: bool = False) -> list[Task]:
    rooms = [room for room in tx.store.rooms if room.kind == "task" and bool(room.deleted_at) == deleted]
    return [tx.store.tasks[room.id] for room in rooms if tx.may_enter(asker, room)]


def check_is_theirs(tx: Transaction, asker: Asker, task_id: str, objection: texts.Phrase) -> None:
    if (task := tx.store.tasks.get(task_id)) and not tx.may_act_for(asker, task.creator):
        raise objection.refusal(Forbidden)


def follower_of(tx: Transaction, asker: Asker) -> Follower | None:
    return tx.store.followers.get(Follower.id_of(asker.chat, asker.person)) if asker.chat else None


def current_task_room(tx: Transaction, asker: Asker) -> Room | None:
    """On the web there is none, because every message names its room."""
    follower = follower_of(tx, asker)
    return tx.store.rooms[follower.task_id] if follower and is_following(tx, follower) else None


def follow(tx: Transaction, request: Request, task_id: str, *, active: bool = True) -> None:
    asker = request.asker
    if asker.chat:
        tx.store.followers.add(Follower(Follower.id_of(asker.chat, asker.person), asker, task_id, active))
        tx.defer(announce_board, task_id)
    elif active:
        tx.emit(WEB, TaskChanged("switched", task_view(tx, tx.store.tasks[task_id]), request.id))


def _free_name(tx: Transaction, name: str, creator: Asker, task_id: str) -> str:
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= _LONGEST_NAME or name.startswith("-") or " --" in name:
        raise texts.BAD_TASK_NAME.refusal(limit=_LONGEST_NAME)
    if _is_taken(tx, name, creator, task_id):
        raise texts.TASK_NAME_TAKEN.refusal(Conflict, name=name)
    return name


def _is_taken(tx: Transaction, name: str, creator: Asker, task_id: str) -> bool:
    """Each chat has names of its own, and so has the web."""
    namesakes = [room for room in tx.store.rooms if room.kind == "task" and room.name.lower() == name.lower()]
    rivals = [tx.store.tasks[room.id] for room in namesakes if room.id != task_id and not room.deleted_at]
    return any(is_of_chat(task, creator.home) for task in rivals)
