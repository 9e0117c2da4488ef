"""A request: one message from a person and all the work that follows from it, and whether that has ended."""

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain.access import Asker
from agw_actors.domain.board import is_at_rest
from agw_actors.domain.changes import ChangeSet, Restore
from agw_actors.domain.events import WEB, RequestEnded
from agw_actors.domain.questions import Question
from agw_actors.domain.rooms import Room
from agw_actors.domain.tasks import Task
from agw_actors.domain.turns import Turn
from agw_actors.usecases.transaction import Transaction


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
    def behind(cls, tx: Transaction, work: Turn | Question | ChangeSet | Restore) -> "Request":
        return cls(work.request_id, tx.store.rooms[work.room_id], work.asker)

    @classmethod
    def driving(cls, tx: Transaction, task: Task) -> "Request":
        return cls(task.request_id, tx.store.rooms[task.id], task.asker)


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
