"""Erasing for good: deleted tasks, and history that is older than the retention period."""

from msgspec.structs import replace

from agw_actors.domain.errors import Conflict, NotFound
from agw_actors.domain.events import WEB, BoardChanged, TaskChanged
from agw_actors.domain.tasks import Task
from agw_actors.store import purging
from agw_actors.usecases.board_views import task_view
from agw_actors.usecases.transaction import Transaction

_DAY = 86_400


def purge_task(tx: Transaction, task_id: str) -> None:
    """What its turns cost and its audit trail stay."""
    if tx.store.tasks.get(task_id) is None:
        raise NotFound(f"There is no task {task_id[:80]!r}.")
    if not tx.store.rooms[task_id].deleted_at:
        raise Conflict("Only a deleted task can be purged.")
    if task_id in _rooms_at_work(tx):
        raise Conflict("Its work is still being stopped, or its last messages sent. Try again shortly.")
    store = tx.store
    for table in (store.bindings, store.leaves, store.schedules):
        for row in table:
            if row.room_id == task_id:
                table.remove(row.id)
    for raised in store.raises:
        if raised.id.startswith(f"task:{task_id}:"):
            store.raises.remove(raised.id)
    _clear_board(tx, task_id)
    purging.erase_room(store, task_id)
    store.tasks.remove(task_id)
    store.rooms.remove(task_id)


def purge_expired(tx: Transaction) -> bool:
    """One step, which holds other commits up only briefly. Returns whether to take another."""
    retention, at_work = tx.gateway.config.retention, _rooms_at_work(tx)
    for raised in tx.store.raises:
        if raised.expires_at and raised.expires_at < tx.now:
            tx.store.raises.remove(raised.id)
    for schedule in tx.store.schedules:
        if schedule.state == "done" and schedule.timing.first_at < tx.now - 30 * _DAY:
            tx.store.schedules.change(schedule, state="removed", text="")
    for room in tx.store.rooms:
        is_expired = room.deleted_at and room.deleted_at < tx.now - retention.deleted_task_days * _DAY
        if is_expired and room.id not in at_work:
            purge_task(tx, room.id)
            return True
    if not retention.days or tx.store.restores:  # An undo needs its change sets.
        return False
    if purging.erase_before(tx.store, tx.now - retention.days * _DAY, keeping=_requests_at_work(tx)):
        return True
    _forget_silent_rooms(tx, at_work)
    return False


def _forget_silent_rooms(tx: Transaction, at_work: set[str]) -> None:
    """With a room's last message go its board, its goal, and the sessions that would remember them."""
    spoken_in = purging.rooms_with_messages(tx.store) | at_work
    for binding in tx.store.bindings:
        if binding.room_id not in spoken_in:
            tx.store.bindings.remove(binding.id)
    for task in tx.store.tasks:
        blank = Task(id=task.id, creator=task.creator, asker=task.creator)
        blank = replace(blank, confirm=task.confirm, branch=task.branch, worktrees=task.worktrees)
        if task.id not in spoken_in and task != blank:
            _clear_board(tx, task.id)
            tx.store.tasks.add(blank)
            tx.emit(WEB, BoardChanged(task.id, []))
            if not tx.store.rooms[task.id].deleted_at:
                tx.emit(WEB, TaskChanged("updated", task_view(tx, blank)))


def _clear_board(tx: Transaction, task_id: str) -> None:
    tx.store.cards.purge("room_id = ?", task_id)
    for live in tx.store.live_posts:
        if live.room_id == task_id:
            tx.store.live_posts.remove(live.id)


def _rooms_at_work(tx: Transaction) -> set[str]:
    store = tx.store
    rooms = {row.room_id for table in (store.turns, store.questions, store.restores) for row in table}
    rooms |= {delivery.room_id or "" for delivery in store.outbox}
    return rooms | {preparing.task_id or preparing.room_id for preparing in store.preparing}


def _requests_at_work(tx: Transaction) -> list[int]:
    requests = {row.request_id for table in (tx.store.turns, tx.store.questions) for row in table}
    return [*requests, *(task.request_id for task in tx.store.tasks if task.status == "running")]
