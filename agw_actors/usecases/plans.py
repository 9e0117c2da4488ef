"""Plans that wait for a person's yes. Until then the board is as it was: no card is opened or replaced."""

from collections.abc import Sequence

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.board import NewCard
from agw_actors.domain.board_text import plan_text
from agw_actors.domain.buttons import plan_buttons
from agw_actors.domain.errors import Conflict, Forbidden
from agw_actors.domain.tasks import Plan, Task, Wish
from agw_actors.usecases import mailboxes
from agw_actors.usecases.board_edits import board_with, open_cards
from agw_actors.usecases.budgets import announce_task
from agw_actors.usecases.cards import wake_board
from agw_actors.usecases.jobs import may_drive
from agw_actors.usecases.posting import retire_buttons
from agw_actors.usecases.prompting import add_news
from agw_actors.usecases.requests import Request
from agw_actors.usecases.talk import add_to_goal
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, post_notice, store_notice

_SENT_BACK = (
    "Your last plan was not started, and opened no card. Write the whole plan again, changed as asked."
)


def set_confirm(tx: Transaction, request: Request, confirm: bool) -> None:
    """A plan that is held stays so."""
    task = tx.store.tasks[request.room.id]
    if not tx.may_act_for(request.asker, task.creator):
        raise texts.NOT_YOUR_PLAN.refusal(Forbidden)
    tx.store.tasks.change(task, confirm=confirm)
    notify(tx, request.in_public(), texts.CONFIRMS[confirm])
    tx.defer(announce_task, task.id)


def hold_plan(tx: Transaction, request: Request, wanted: Sequence[NewCard], cause_id: int) -> None:
    """Refuses one that could not be started."""
    board_with(tx, request, wanted, cause_id)
    room, language = request.room, tx.language(request.room)
    drop_plan(tx, room.id)
    plan = Plan(cause_id, request.asker, len(tx.store.cards.board(room.id)) + 1, tuple(wanted))
    notice = store_notice(tx, request, plan_text(language, plan))
    posts = post_notice(tx, request, notice, to=request.asker, buttons=plan_buttons(language, room.id, plan))
    tx.store.tasks.change(tx.store.tasks[room.id], plan=replace(plan, posts=tuple(posts)))
    tx.defer(announce_task, room.id)


def start_plan(tx: Transaction, request: Request, plan_id: int | None = None) -> None:
    task, plan = _to_decide(tx, request, plan_id)
    wanted = plan.cards_from(len(tx.store.cards.board(task.id)) + 1)
    open_cards(tx, replace(request, asker=plan.asker), wanted, plan.id)
    _conclude(tx, request, texts.PLAN_STARTED)
    # A person has seen this round, so it counts as the first.
    task = tx.store.tasks.change(task, round=1, review="due")
    if task.status == "paused":
        notify(tx, request, texts.STILL_PAUSED)
    _join_job(tx, request)


def revise_plan(tx: Transaction, request: Request, wish: Wish, plan_id: int | None = None) -> None:
    """`request` says what to change, and agents hear it."""
    task, _ = _to_decide(tx, request, plan_id)
    if (master := tx.store.roster.master) is None:
        raise texts.NO_MASTER.refusal(Conflict, agents=", ".join(tx.store.roster.agents))
    _conclude(tx, request, texts.PLAN_SENT_BACK)
    add_to_goal(tx, request, wish)
    _join_job(tx, request)
    add_news(tx, task.id, master.name, _SENT_BACK)
    mailboxes.give_turn(tx, request, master, request.id)


def drop_plan(
    tx: Transaction, task_id: str, note: texts.Phrase = texts.CLICK_OUTDATED, **values: str
) -> None:
    task = tx.store.tasks[task_id]
    if task.plan:
        retire_buttons(tx, task.plan.posts, note, **values)
        tx.store.tasks.change(task, plan=None)
        tx.defer(announce_task, task_id)


def _to_decide(tx: Transaction, request: Request, plan_id: int | None) -> tuple[Task, Plan]:
    task = tx.store.tasks[request.room.id]
    if task.plan is None:
        raise texts.NO_PLAN.refusal(Conflict)
    if plan_id not in (None, task.plan.id):
        raise texts.OTHER_PLAN.refusal(Conflict)
    if not may_drive(tx, request.asker, task):
        raise texts.NOT_YOUR_PLAN.refusal(Forbidden)
    return task, task.plan


def _conclude(tx: Transaction, request: Request, phrase: texts.Phrase) -> None:
    drop_plan(tx, request.room.id, phrase, person=request.asker.person.name)
    notify(tx, request.in_public(), phrase, person=request.asker.person.name)


def _join_job(tx: Transaction, request: Request) -> None:
    """So that whoever waits for the request waits for the work that it lets go on."""
    task = tx.store.tasks[request.room.id]
    if task.status == "running":
        tx.store.tasks.change(task, open_requests=(*task.open_requests, request.id))
    wake_board(tx, task.id)
