"""Keeping questions in step with the turns and cards that they belong to."""

from collections.abc import Callable
from typing import Literal

from agw_actors.domain import texts
from agw_actors.domain.events import WEB, QuestionChanged
from agw_actors.domain.questions import Question
from agw_actors.domain.tasks import Ending
from agw_actors.domain.turns import Turn
from agw_actors.usecases.audit import audit_approval
from agw_actors.usecases.cards import move_card, wake_board
from agw_actors.usecases.posting import retire_buttons
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify

Closure = Literal["cancelled", "interrupted", "expired", "withdrawn"]  # The last by the backend.

_LONGEST_GIST = 100


def announce(
    tx: Transaction, action: Literal["new", "resolved", "cancelled", "rejected"], question: Question
) -> None:
    tx.emit(WEB, QuestionChanged(action, question))
    if action != "new":
        note = _how_it_ended(question)
        retire_buttons(tx, question.posts, note, person=question.answered_by, answer=_gist(question))


def questions_of(tx: Transaction, turn: Turn) -> list[Question]:
    return [question for question in tx.store.questions if question.turn_id == turn.id]


def late_answer_for(tx: Transaction, turn: Turn) -> Question | None:
    return tx.store.questions.get(turn.takes_up) if turn.takes_up else None


def owed_to_board(tx: Transaction, turn: Turn) -> int | None:
    """The answered question that a starting card or review takes up."""
    work = (turn.room_id, turn.agent, turn.purpose, turn.card)
    owed = (q for q in tx.store.questions if q.state == "owed" and (q.expires_at or 0) > tx.now)
    return next((q.id for q in owed if (q.room_id, q.agent, q.purpose, q.card) == work), None)


def close_questions_of(tx: Transaction, turn: Turn, *, for_good: bool, why: Closure = "cancelled") -> None:
    """The attempt is over, so what it has asked allows nothing any more. Parked questions outlive it."""
    for question in questions_of(tx, turn):
        if question.state in ("open", "answered"):
            close_question(tx, question, why)
        if question.state == "open" and why == "interrupted":
            notify(tx, Request.behind(tx, turn), texts.REQUEST_INTERRUPTED, agent=turn.agent, id=question.id)
    if for_good and (late := late_answer_for(tx, turn)):
        close_question(tx, late)


def close_set_aside(tx: Transaction, which: Callable[[Question], bool]) -> None:
    """Parked and owed questions were about work as it stood. Once that changes, they allow nothing."""
    for question in tx.store.questions:
        if question.state in ("parked", "owed") and which(question):
            close_question(tx, question)


def close_question(tx: Transaction, question: Question, why: Closure = "cancelled") -> None:
    closed = tx.store.questions.change(question, state="closed")
    if question.awaits_person:
        announce(tx, "cancelled", closed)
        audit_approval(tx, closed, why)
    if question.state != "parked":
        return
    if question.purpose == "resume":
        tx.store.endings.add(Ending(question.request_id, "cancelled", None))
    elif question.card and (card := tx.store.cards.card(question.room_id, question.card)).parked:
        move_card(tx, card, "fail", result=texts.UNANSWERED(tx.language(tx.store.rooms[card.room_id])))
    wake_board(tx, question.room_id)


def _how_it_ended(question: Question) -> texts.Phrase:
    if question.granted is None:
        return texts.CLICK_OUTDATED
    if not question.granted:
        return texts.DENIED_BY
    return texts.APPROVED_BY if question.ask.kind == "permission" else texts.ANSWERED_BY


def _gist(question: Question) -> str:
    return " ".join((question.answer or "").split())[:_LONGEST_GIST]
