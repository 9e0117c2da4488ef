"""Making, changing and removing schedules."""

from collections.abc import Callable

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.access import ADMIN, Asker
from agw_actors.domain.commands import parse_command
from agw_actors.domain.errors import Conflict, NotFound, TooLarge
from agw_actors.domain.events import Missed
from agw_actors.domain.messages import Chat, Message, storable
from agw_actors.domain.schedules import CLOCK, Schedule, Timing
from agw_actors.store.receipts import Receipt
from agw_actors.usecases.posting import GATEWAY
from agw_actors.usecases.timing import next_after
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import store_message

_MOST_IN_A_ROOM = 50
_LONGEST_BYTES = 100_000
_NEED_A_PERSON = ("schedule", "approve", "deny", "answer", "pair")


def list_schedules(tx: Transaction) -> list[Schedule]:
    """A deleted task's schedules rest with it."""
    return [schedule for schedule in tx.store.schedules if not tx.store.rooms[schedule.room_id].deleted_at]


def get_schedule(tx: Transaction, schedule_id: int) -> Schedule:
    schedule = tx.store.schedules.get(schedule_id)
    if schedule is None or tx.store.rooms[schedule.room_id].deleted_at:
        raise texts.UNKNOWN_SCHEDULE.refusal(NotFound, id=schedule_id)
    return schedule


def add_schedule(tx: Transaction, room_id: str, creator: Asker, timing: Timing, text: str) -> Schedule:
    text, room = _checked(tx, text), tx.room(room_id)
    waiting = [other for other in tx.store.schedules if other.room_id == room.id and other.state != "done"]
    if len(waiting) >= _MOST_IN_A_ROOM:
        raise texts.TOO_MANY_SCHEDULES.refusal(Conflict, limit=_MOST_IN_A_ROOM)
    schedule = Schedule(
        id=tx.store.schedules.next_id(),
        room_id=room.id,
        creator=replace(creator, asked_in=None),
        text=text,
        timing=timing,
        created_at=tx.now,
        next_at=timing.first_at,
    )
    return _save(tx, schedule)


def add_from_web(tx: Transaction, key: str, room_id: str, timing: Timing, text: str) -> Schedule:
    """Once for each key."""
    if (receipt := tx.store.receipts.get(f"schedule:{key}")) and receipt.message_id:
        return get_schedule(tx, receipt.message_id)
    schedule = add_schedule(tx, room_id, Asker(ADMIN), timing, text)
    tx.store.receipts.add(Receipt(f"schedule:{key}", schedule.id, tx.now))
    return schedule


def change_schedule(
    tx: Transaction, schedule_id: int, *, timing: Timing | None, text: str | None, enabled: bool | None
) -> Schedule:
    """What was due while it was paused is not made up for."""
    schedule = get_schedule(tx, schedule_id)
    if text is not None and (text := _checked(tx, text)) != schedule.text:
        schedule = replace(schedule, text=text, creator=Asker(ADMIN))  # The words are no longer its maker's.
    if timing:
        schedule = replace(schedule, timing=timing)
    if enabled is False:
        schedule = replace(schedule, state="paused", next_at=None)
    elif (enabled and schedule.state != "active") or (timing and (enabled or schedule.state != "paused")):
        if (next_at := next_after(schedule.timing, tx.now)) is None:
            raise Conflict("Its one time has passed. Give it a new one.")
        schedule = replace(schedule, state="active", next_at=next_at)
    return _save(tx, schedule)


def pause_schedules_of(tx: Transaction, is_gone: Callable[[Chat | None], bool]) -> None:
    """Those that were made in, or post into, a chat that can no longer be reached."""
    for schedule in tx.store.schedules:
        chats = (schedule.creator.home, tx.store.rooms[schedule.room_id].chat)
        if schedule.state == "active" and any(map(is_gone, chats)):
            tx.store.schedules.change(schedule, state="paused", next_at=None)


def pause_for_lost_access(tx: Transaction, schedule: Schedule) -> Message:
    """Returns the notice of it in the schedule's room."""
    room = tx.store.rooms[schedule.room_id]
    tx.store.schedules.change(schedule, state="paused", next_at=None)
    text = texts.CREATOR_LOST_ACCESS(tx.language(room), id=schedule.id, name=schedule.creator.person.name)
    return store_message(tx, room, "system", GATEWAY, text, heard=False)


def remove_schedule(tx: Transaction, schedule_id: int) -> None:
    tx.store.schedules.change(get_schedule(tx, schedule_id), state="removed", next_at=None, text="")


def _save(tx: Transaction, schedule: Schedule) -> Schedule:
    tx.emit(CLOCK, Missed())  # So it reads the timetable again.
    return tx.store.schedules.add(schedule)


def _checked(tx: Transaction, text: str) -> str:
    text, limit = storable(text).strip(), min(_LONGEST_BYTES, tx.limits.message_bytes)
    if not text:
        raise texts.NOTHING_TO_SCHEDULE.refusal()
    if (size := len(text.encode())) > limit:
        raise texts.TOO_LARGE.refusal(TooLarge, size=size, limit=limit)
    invocation = parse_command(text)
    if invocation and (invocation.command is None or invocation.command.name in _NEED_A_PERSON):
        raise texts.NOT_FOR_SCHEDULES.refusal(typed=invocation.typed)
    return text
