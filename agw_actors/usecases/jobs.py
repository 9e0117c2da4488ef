"""A job is one run of a task's board. Here it begins, pauses and ends."""

from typing import Any

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.events import WEB, TaskChanged
from agw_actors.domain.stream import Outcome
from agw_actors.domain.tasks import Ending, Task, TaskStatus
from agw_actors.usecases import mailboxes
from agw_actors.usecases.board_views import announce_board, task_view
from agw_actors.usecases.cards import running_card, wake_board
from agw_actors.usecases.conclusions import conclusion_of
from agw_actors.usecases.leaves import end_leaves
from agw_actors.usecases.requests import Request, settle
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, say


def drive(tx: Transaction, request: Request, first_card: int, *, takes_over: bool = True) -> Task:
    """A person's request begins a job, or renews its limits. A paused task stays paused.

    Only one that `takes_over` lends its asker's rights to the reviews of a job that is under way.
    """
    task = tx.store.tasks[request.room.id]
    asker = request.asker
    if task.status in ("running", "paused") and task.request_id:
        first_card, asker = min(first_card, task.first_card), asker if takes_over else task.asker
    task = tx.store.tasks.change(
        task, request_id=request.id, asker=asker, round=0, first_card=first_card, summary_id=None
    )
    if task.status == "paused":
        notify(tx, request, texts.STILL_PAUSED)
        tx.store.endings.add(Ending(request.id, "paused", None))
        return task
    task = set_status(tx, task, "running", open_requests=tuple({*task.open_requests, request.id}))
    wake_board(tx, task.id)
    return task


def pause(
    tx: Transaction, request: Request, reason: texts.Phrase, *, by_person: bool = False, **values: object
) -> None:
    """Cards that are running go on to their end."""
    task, room = tx.store.tasks[request.room.id], request.room
    if task.status == "paused":
        return
    waiting = [turn for turn in tx.store.turns.open_in(task.id) if turn.purpose == "card"]
    close(tx, task, "paused", "cancelled" if by_person else "failed")
    mailboxes.cancel_turns(
        tx, [turn for turn in waiting if turn.state == "queued" and not running_card(tx, turn)]
    )
    language = tx.language(room)
    text = texts.TASK_PAUSED(language, name=room.name, reason=reason(language, **values))
    say(tx, request.in_public(), text, to=task.creator)


def may_drive(tx: Transaction, asker: Asker, task: Task) -> bool:
    """To pause or resume its job, or decide on its plan."""
    return tx.may_act_for(asker, task.creator, task.asker)


def check_may_drive(tx: Transaction, request: Request, task: Task) -> None:
    if not may_drive(tx, request.asker, task):
        raise texts.NOT_YOUR_JOB.refusal()


def has_plan(tx: Transaction, task: Task) -> bool:
    """If not, the job is only a talk with the master so far."""
    return task.review != "none" or task.first_card <= len(tx.store.cards.board(task.id))


def finish(tx: Transaction, task: Task) -> None:
    request, board = Request.driving(tx, task), tx.store.cards.board(task.id)
    planned = has_plan(tx, task)
    gave_up = task.summary_id is None and any(card.state == "failed" for card in board[task.first_card - 1 :])
    close(tx, task, "done" if board else "idle", ("failed" if gave_up else "completed") if planned else None)
    if planned and (text := conclusion_of(tx, task)):
        say(tx, request, text, to=task.creator)


def close(tx: Transaction, task: Task, status: TaskStatus, outcome: Outcome | None) -> None:
    """With no outcome, its requests came out as their turns did."""
    set_status(tx, task, status, open_requests=())
    if status == "done" or outcome == "cancelled":
        end_leaves(tx, lambda leave: leave.room_id == task.id)
    for request_id in task.open_requests:
        if outcome:
            tx.store.endings.add(
                Ending(request_id, outcome, task.summary_id if outcome == "completed" else None)
            )
        tx.defer(settle, task.id, request_id)


def set_status(tx: Transaction, task: Task, status: TaskStatus, **fields: Any) -> Task:
    changed = tx.store.tasks.change(task, status=status, **fields)
    if status != task.status:
        tx.emit(WEB, TaskChanged("paused" if status == "paused" else "updated", task_view(tx, changed)))
        tx.defer(announce_board, task.id)
    return changed
