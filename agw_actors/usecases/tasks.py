"""Tasks: named rooms."""

from typing import Literal

from msgspec import Struct

from agw_actors.domain.errors import Conflict, Invalid, NotFound
from agw_actors.domain.events import WEB, RoomChanged
from agw_actors.domain.language import language_of
from agw_actors.domain.messages import storable
from agw_actors.domain.rooms import Room
from agw_actors.usecases.mailboxes import cancel_turns
from agw_actors.usecases.rooms import add_room
from agw_actors.usecases.transaction import Transaction

_LONGEST_NAME = 100


class Task(Struct, frozen=True):
    id: str
    name: str
    status: Literal["idle", "running"]


def list_tasks(tx: Transaction) -> list[Task]:
    busy = {turn.room_id for turn in tx.store.turns}
    return [Task(room.id, room.name, "running" if room.id in busy else "idle") for room in _task_rooms(tx)]


def create_task(tx: Transaction, task_id: str, name: str) -> Task:
    """The caller chooses the id, so that a repeated call makes no second task."""
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise Invalid(f"A task's name has 1 to {_LONGEST_NAME} characters.")
    if not tx.store.rooms.get(task_id):
        if any(room.name.lower() == name.lower() for room in _task_rooms(tx)):
            raise Conflict(f"There is already a task called {name!r}.")
        language = language_of(name) or "en"
        add_room(tx, Room(id=task_id, name=name, kind="task", language=language, created_at=tx.now))
    return Task(task_id, name, "idle")


def delete_task(tx: Transaction, task_id: str) -> None:
    """Its transcript stays in the ledger."""
    room = tx.room(task_id)
    if room.kind != "task":
        raise NotFound(f"The room {task_id!r} is not a task.")
    cancel_turns(tx, tx.store.turns.open_in(task_id))
    tx.emit(WEB, RoomChanged("deleted", tx.store.rooms.change(room, deleted_at=tx.now)))


def _task_rooms(tx: Transaction) -> list[Room]:
    return [room for room in tx.store.rooms if room.kind == "task" and not room.deleted_at]
