"""Running schedules. A run and its message are one commit, so none is lost or posted twice."""

from agw_actors.domain import texts
from agw_actors.domain.messages import Inbound
from agw_actors.domain.rooms import Room, room_id_of
from agw_actors.domain.schedules import Run, Schedule, Skip
from agw_actors.usecases.posting import enqueue, post_for
from agw_actors.usecases.requests import Request, is_open
from agw_actors.usecases.routing import take_message
from agw_actors.usecases.schedules import get_schedule, list_schedules, pause_for_lost_access
from agw_actors.usecases.timing import next_after
from agw_actors.usecases.transaction import Transaction


def due_schedules(tx: Transaction) -> list[int]:
    return [schedule.id for schedule in list_schedules(tx) if _is_due(tx, schedule)]


def run_if_due(tx: Transaction, schedule_id: int) -> None:
    if (schedule := tx.store.schedules.get(schedule_id)) and _is_due(tx, schedule):
        next_at = next_after(schedule.timing, tx.now)
        tx.store.schedules.change(schedule, next_at=next_at, state="active" if next_at else "done")
        _run(tx, schedule, schedule.next_at or tx.now)


def run_now(tx: Transaction, key: str, schedule_id: int) -> None:
    """Once for each key. Its timetable stays as it is."""
    schedule = get_schedule(tx, schedule_id)
    if tx.store.receipts.is_first(f"run:{key}", tx.now):
        _run(tx, schedule, tx.now)


def _is_due(tx: Transaction, schedule: Schedule) -> bool:
    is_time = schedule.next_at is not None and schedule.next_at <= tx.now
    return is_time and not tx.store.rooms[schedule.room_id].deleted_at


def _run(tx: Transaction, schedule: Schedule, due_at: float) -> None:
    room, request_id = tx.room(schedule.room_id), None
    if (skipped := _why_skipped(tx, schedule)) is None:
        request_id = _post(tx, schedule, room)
        tx.store.schedules.change(schedule, last_request_id=request_id)
    elif skipped == "no_access":
        pause_for_lost_access(tx, schedule)
    tx.store.schedule_runs.add(
        Run(
            id=tx.store.schedule_runs.next_id(),
            schedule_id=schedule.id,
            room_id=room.id,
            due_at=due_at,
            ran_at=tx.now,
            request_id=request_id,
            skipped=skipped,
        )
    )


def _why_skipped(tx: Transaction, schedule: Schedule) -> Skip | None:
    if not tx.may_enter(schedule.creator, tx.store.rooms[schedule.room_id]):
        return "no_access"
    # Or runs would pile up behind a backend that is down, or a budget that is spent.
    last = schedule.last_request_id
    is_busy = last and (tx.store.turns.has_open(last) or is_open(tx, schedule.room_id, last))
    return "still_running" if is_busy else None


def _post(tx: Transaction, schedule: Schedule, room: Room) -> int:
    creator = schedule.creator
    if chat := creator.chat:  # A chat is not sent what was written in it, but it has not seen this.
        author = texts.BY_SCHEDULE(tx.language(room), name=creator.person.name, id=schedule.id)
        enqueue(tx, post_for(tx, Request(0, room, creator), chat, author, schedule.text))
    inbound = Inbound(
        id=f"schedule:{schedule.id}",
        where=chat or room.id,
        sender=creator.person,
        text=schedule.text,
        is_scheduled=True,
        mentions_bot=True,  # So a quiet room answers it too.
    )
    here = tx.store.rooms[room_id_of(chat)] if chat else room
    return take_message(tx, inbound, creator, here=here, current=room)
