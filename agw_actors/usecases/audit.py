"""Writing the audit trail: who did what, when and why."""

from typing import Any

from agw_actors.domain.changes import ChangeSet
from agw_actors.domain.messages import Person, storable
from agw_actors.domain.questions import Question
from agw_actors.domain.reviews import AuditEntry, Review
from agw_actors.domain.turns import Turn
from agw_actors.usecases.transaction import Transaction

_LONGEST = 8_000


def audit_review(tx: Transaction, turn: Turn, what: str, review: Review, outcome: str, why: str = "") -> None:
    why = f"{why} {review.reasons}".strip() or "Routine work."
    _add(tx, turn, turn.id, "Guardian", what, why, kind="review", outcome=outcome, **_findings(review))


def audit_approval(tx: Transaction, question: Question, outcome: str, by: Person | None = None) -> None:
    if review := question.review:
        fields = {"kind": "approval", "outcome": outcome, "question_id": question.id, **_findings(review)}
        why = question.answer or review.reasons
        _add(tx, question, question.turn_id, by or "AGW", question.ask.text, why, **fields)


def audit_restore(
    tx: Transaction, change_set: ChangeSet, by: Person, kind: str, outcome: str, *, what: str, why: str
) -> None:
    _add(tx, change_set, change_set.turn_id, by, what, why, kind=kind, outcome=outcome)


def _findings(review: Review) -> dict[str, Any]:
    return {"risk": review.risk, "rule": review.rules or None}


def _add(
    tx: Transaction,
    about: Turn | Question | ChangeSet,
    turn_id: int,
    who: Person | str,
    what: str,
    why: str,
    **fields: Any,
) -> None:
    tx.store.audit.add(
        AuditEntry(
            id=tx.store.audit.next_id(),
            created_at=tx.now,
            room_id=about.room_id,
            agent=about.agent,
            turn_id=turn_id,
            who=storable(who.name) if isinstance(who, Person) else who,
            who_id=who.id if isinstance(who, Person) else None,
            what=storable(what[:_LONGEST]),
            why=storable(why[:_LONGEST]),
            **fields,
        )
    )
