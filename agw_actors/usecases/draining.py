"""Letting running turns finish before a stop. No turn starts meanwhile, and messages are stored as ever.

A drain is held in memory, and lapses unless it is renewed. So it outlives neither the gateway nor the
command that asked for it.
"""

from msgspec import Struct

from agw_actors.domain.events import Missed
from agw_actors.domain.schedules import CLOCK
from agw_actors.domain.turns import Turn
from agw_actors.usecases import mailboxes
from agw_actors.usecases.question_states import questions_of
from agw_actors.usecases.questions import park_turn
from agw_actors.usecases.transaction import STARTING, Transaction

LAPSE_SECONDS = 20
ANSWER_SECONDS = 30  # Somebody may be just about to press a button.


class Unfinished(Struct, frozen=True):
    agent: str
    room: str
    seconds: float
    waits_for_person: bool


class Draining(Struct, frozen=True):
    turns: list[Unfinished]
    restores: int
    unsent: int  # On channels that are connected.
    queued: int


def drain(tx: Transaction) -> Draining:
    """Begins or renews it, and says what is left to wait for."""
    if not tx.gateway.draining_until:
        tx.emit(CLOCK, Missed())  # So it learns when this lapses.
    tx.gateway.draining_until = tx.now + LAPSE_SECONDS
    for turn in tx.store.turns:
        if _waited_for_person(tx, turn) >= ANSWER_SECONDS:
            park_turn(tx, turn)
    channels = [delivery.post.chat.channel for delivery in tx.store.outbox]
    return Draining(
        [
            Unfinished(
                turn.agent,
                tx.store.rooms[turn.room_id].name,
                tx.now - (turn.started_at or tx.now),
                _waited_for_person(tx, turn) >= 0,
            )
            for turn in tx.store.turns
            if turn.state != "queued" and _can_finish(tx, turn.agent)
        ],
        restores=sum(_can_finish(tx, restore.agent) for restore in tx.store.restores),
        unsent=sum(tx.channel_status(channel).state == "connected" for channel in channels),
        queued=sum(turn.state == "queued" for turn in tx.store.turns),
    )


def end_drain(tx: Transaction) -> None:
    tx.gateway.draining_until = 0
    for agent in tx.store.roster.enabled:
        mailboxes.start_turns(tx, agent.name)


def end_lapsed_drain(tx: Transaction) -> None:
    if 0 < tx.gateway.draining_until <= tx.now:
        end_drain(tx)


def _waited_for_person(tx: Transaction, turn: Turn) -> float:
    """Seconds, or -1 if it does not wait for one."""
    return max((tx.now - q.created_at for q in questions_of(tx, turn) if q.state == "open"), default=-1)


def _can_finish(tx: Transaction, agent: str) -> bool:
    """The work of one that is offline is taken up after the restart."""
    status = tx.agent_status(agent)
    return status.state == "online" or status == STARTING
