"""What a person does to a task through the API. Each is recorded in its transcript, like a command."""

from collections.abc import Callable
from typing import Any

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.board import Card
from agw_actors.domain.errors import Refused
from agw_actors.domain.tasks import TaskView
from agw_actors.domain.visitors import THE_ADMIN
from agw_actors.usecases import jobs, tasks
from agw_actors.usecases.allowances import check_size, take_allowance
from agw_actors.usecases.board_views import task_view, whole_board
from agw_actors.usecases.requests import Request
from agw_actors.usecases.room_actions import act_in_room
from agw_actors.usecases.transaction import Transaction


def create_task(
    tx: Transaction, task_id: str, name: str, goal: str, asker: Asker = THE_ADMIN.asker, confirm: bool = False
) -> TaskView:
    check_size(tx, goal)
    if is_new := tx.store.tasks.get(task_id) is None:
        take_allowance(tx, asker)
    tasks.create_task(tx, task_id, name, asker, confirm=confirm)
    if is_new and goal.strip():
        tasks.state_goal(tx, task_id, asker, goal.strip())
    return task_view(tx, tx.store.tasks[task_id])


def act_on_task(
    tx: Transaction,
    key: str,
    asker: Asker,
    task_id: str,
    command: str,
    action: Callable[..., object],
    *args: Any,
    **kwargs: Any,
) -> tuple[TaskView, list[Card]] | Refused:
    """`act_in_room` for a task, which is returned with its board."""
    tasks.get_task(tx, task_id)
    if refusal := act_in_room(tx, key, asker, task_id, command, action, *args, **kwargs):
        return refusal
    return task_view(tx, tx.store.tasks[task_id]), whole_board(tx, task_id)


def rename_task(tx: Transaction, asker: Asker, task_id: str, name: str) -> TaskView:
    tasks.check_is_theirs(tx, asker, task_id, texts.NOT_YOURS_TO_RENAME)
    return tasks.rename_task(tx, task_id, name)


def delete_task(tx: Transaction, asker: Asker, task_id: str) -> None:
    tasks.check_is_theirs(tx, asker, task_id, texts.NOT_YOUR_TASK)
    tasks.delete_task(tx, task_id)


def restore_task(tx: Transaction, asker: Asker, task_id: str) -> TaskView:
    tasks.check_is_theirs(tx, asker, task_id, texts.NOT_YOURS_TO_RESTORE)
    return tasks.restore_task(tx, task_id)


def resume_task(tx: Transaction, request: Request) -> None:
    jobs.check_may_drive(tx, request, tx.store.tasks[request.room.id])
    tasks.resume_task(tx, request)


def pause_task(tx: Transaction, request: Request) -> None:
    jobs.check_may_drive(tx, request, tx.store.tasks[request.room.id])
    jobs.pause(tx, request, texts.PAUSED_BY, by_person=True, person=request.asker.person.name)
