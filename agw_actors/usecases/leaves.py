"""Approvals for the rest of a task. They are kept here, and the backend is told "once" each time."""

from collections.abc import Callable

from agw_actors.domain.questions import Question
from agw_actors.domain.reviews import Leave, Review
from agw_actors.domain.turns import Turn
from agw_actors.usecases.transaction import Transaction


def give_leave(tx: Transaction, question: Question, review: Review, granted_by: str) -> None:
    end_leaves(tx, lambda leave: leave.expires_at <= tx.now)
    tx.store.leaves.add(
        Leave(
            id=question.id,
            room_id=question.room_id,
            agent=question.agent,
            person_id=question.asker.person.id,
            request_id=None if tx.store.tasks.get(question.room_id) else question.request_id,
            scope=review.scope,
            granted_by=granted_by,
            expires_at=tx.now + tx.limits.parked_seconds,
        )
    )


def leave_for(tx: Transaction, turn: Turn, review: Review) -> Leave | None:
    work = (turn.room_id, turn.agent, turn.asker.person.id, review.scope)
    for leave in tx.store.leaves if review.scope else ():
        is_current = leave.request_id in (None, turn.request_id) and tx.now < leave.expires_at
        if is_current and (leave.room_id, leave.agent, leave.person_id, leave.scope) == work:
            return leave
    return None


def end_leaves(tx: Transaction, which: Callable[[Leave], bool]) -> None:
    for leave in filter(which, tx.store.leaves):
        tx.store.leaves.remove(leave.id)
