"""Keeping questions in step with the turns and cards that they belong to."""

from typing import Literal

from agw_actors.domain import texts
from agw_actors.domain.events import WEB, QuestionChanged
from agw_actors.domain.questions import Question
from agw_actors.domain.turns import Turn
from agw_actors.usecases.cards import move_card, wake_board
from agw_actors.usecases.transaction import Transaction


def announce(
    tx: Transaction, action: Literal["new", "resolved", "cancelled", "rejected"], question: Question
) -> None:
    tx.emit(WEB, QuestionChanged(action, question))


def questions_of(tx: Transaction, turn: Turn) -> list[Question]:
    return [question for question in tx.store.questions if question.turn_id == turn.id]


def hand_over_late_answers(tx: Transaction, turn: Turn) -> None:
    """To the turn that takes their work up again."""
    work = (turn.room_id, turn.agent, turn.purpose, turn.card)
    for question in tx.store.questions:
        is_for_it = (question.room_id, question.agent, question.purpose, question.card) == work
        if is_for_it and question.state == "owed" and question.turn_id is None:
            tx.store.questions.change(question, turn_id=turn.id)


def close_questions_of(tx: Transaction, turn: Turn, *, for_good: bool) -> None:
    """The attempt is over, so what it has asked allows nothing any more. Parked questions outlive it."""
    for question in questions_of(tx, turn):
        if question.state in ("open", "answered") or (for_good and question.state == "owed"):
            close_question(tx, question)


def close_question(tx: Transaction, question: Question) -> None:
    closed = tx.store.questions.change(question, state="closed")
    if question.awaits_person:
        announce(tx, "cancelled", closed)
    if question.state != "parked":
        return
    if question.card and (card := tx.store.cards.card(question.room_id, question.card)).parked:
        move_card(tx, card, "fail", result=texts.UNANSWERED(tx.language(tx.store.rooms[card.room_id])))
    wake_board(tx, question.room_id)


def close_stale_questions(tx: Transaction, room_id: str) -> None:
    """Those whose card has been changed or cancelled meanwhile."""
    for question in tx.store.questions:
        if question.room_id != room_id or question.state not in ("parked", "owed"):
            continue
        card = tx.store.cards.card(room_id, question.card) if question.card else None
        if card and (card.state == "cancelled" or (question.state == "parked" and not card.parked)):
            close_question(tx, question)
