"""A request for permission, once it is reviewed: it goes ahead, is denied, or waits for a person."""

from agw_actors.domain.events import Decision
from agw_actors.domain.questions import Question
from agw_actors.domain.reviews import Review, advice, rule_on
from agw_actors.domain.stream import Ask
from agw_actors.domain.turns import Turn
from agw_actors.usecases.audit import audit_review
from agw_actors.usecases.leaves import leave_for
from agw_actors.usecases.question_states import late_answer_for, questions_of
from agw_actors.usecases.questions import (
    is_asked_again,
    new_question,
    raise_question,
    tell_agent,
    tell_denial,
)
from agw_actors.usecases.transaction import Transaction


def take_permission(tx: Transaction, turn: Turn, ask: Ask, review: Review) -> Decision | None:
    """Returns what is decided without a person."""
    if is_asked_again(tx, turn, ask):
        return None
    policy = tx.store.roster.agents[turn.agent].policy
    ruling, review = rule_on(review, policy)
    if ruling == "deny":
        audit_review(tx, turn, ask.text, review, "denied")
        tell_denial(tx, turn, ask, reason := f"AGW denied this. {advice(review)}")
        return Decision(turn.attempt_key or "", ask.id, False, reason)
    if review.may_change and (change_set := tx.store.change_sets.open_for(turn.attempt_key)):
        tx.store.change_sets.change(change_set, may_write=True)
    why = "The agent is trusted." * (policy == "trusted")
    if ruling == "allow" or (why := _standing_leave(tx, turn, ask, review)):
        audit_review(tx, turn, ask.text, review, "allowed", why)
        return Decision(turn.attempt_key or "", ask.id, True, "")
    if late := _late_leave(tx, turn, ask, review):
        tx.store.questions.change(late, leave_used=True)
        audit_review(tx, turn, ask.text, review, "allowed", f"{late.answered_by} approved request {late.id}.")
        granted = {"state": "answered", "granted": True, "answered_by": late.answered_by}
        tell_agent(tx, tx.store.questions.add(new_question(tx, turn, ask, review=review, **granted)))
    else:
        audit_review(tx, turn, ask.text, review, "asked")
        raise_question(tx, turn, ask, review)
    return None


def _standing_leave(tx: Transaction, turn: Turn, ask: Ask, review: Review) -> str:
    """Says which approval covers it, if one does."""
    if leave := leave_for(tx, turn, review):
        return f"{leave.granted_by} approved request {leave.id} for the rest of the task."
    for other in questions_of(tx, turn):
        is_same_step = ask.step and other.ask.step == ask.step and other.ask.text != ask.text
        if is_same_step and other.granted and _covers(other, review):
            return f"{other.answered_by} approved request {other.id}, for the same step."
    return ""


def _late_leave(tx: Transaction, turn: Turn, ask: Ask, review: Review) -> Question | None:
    late = late_answer_for(tx, turn)
    is_unused = late and late.granted and not late.leave_used
    return late if late and is_unused and late.ask.text == ask.text and _covers(late, review) else None


def _covers(approval: Question, review: Review) -> bool:
    """The same words may have become riskier, as when they run a script that has changed."""
    if approval.review is None:
        return False
    shown = {concern.rule for concern in approval.review.concerns}
    return review.risk == "low" or shown >= {concern.rule for concern in review.concerns}
