"""A person's answer to a question or an approval: who may give it, and how the work then goes on."""

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.errors import Forbidden, NotFound
from agw_actors.domain.messages import storable
from agw_actors.domain.questions import Question
from agw_actors.domain.visitors import THE_ADMIN, Visitor
from agw_actors.usecases import mailboxes
from agw_actors.usecases.audit import audit_approval
from agw_actors.usecases.cards import save_cards, wake_board
from agw_actors.usecases.leaves import give_leave
from agw_actors.usecases.question_states import announce
from agw_actors.usecases.questions import reason_for_denial, tell_agent, tell_denial, waiting_questions
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, store_request

_WEB_ANSWERS = {"approve": "/approve {}", "approve_for_task": "/approve {} task", "deny": "/deny {}"}


def why_not_answer(
    tx: Transaction, asker: Asker, question: Question, *, granted: bool = True
) -> texts.Phrase | None:
    """An owner may, and so may whoever asked, for as long as the agent serves them."""
    if tx.standing(asker) == "owner":
        return None
    if not (asker.is_same_person(question.asker) and tx.serves(question.agent, asker)):
        return texts.NOT_YOURS_TO_ANSWER
    needs_owner = question.needs_owner or (asker.is_token and question.review)
    return texts.NEEDS_OWNER if granted and needs_owner else None


def answer_question(
    tx: Transaction,
    request: Request,
    question: Question,
    *,
    granted: bool,
    answer: str,
    for_task: bool = False,
) -> None:
    """`request` is the answering message. The first answer wins."""
    if objection := why_not_answer(tx, request.asker, question, granted=granted):
        raise objection.refusal()
    was_parked, person = question.state == "parked", request.asker.person.name
    question = tx.store.questions.change(
        question,
        state="owed" if was_parked else "answered",
        granted=granted,
        answer=storable(answer),
        answered_by=person,
        expires_at=tx.now + tx.limits.parked_seconds if was_parked else None,
    )
    announce(tx, "resolved" if granted else "rejected", question)
    if question.review:
        phrase, outcome = (texts.APPROVED, "approved") if granted else (texts.DENIED, "denied")
        if granted and for_task:
            phrase, outcome = texts.APPROVED_FOR_TASK, "approved_for_task"
            give_leave(tx, question, question.review, person)
        elif not (granted or was_parked):
            tell_denial(tx, question, question.ask, reason_for_denial(question))
        audit_approval(tx, question, outcome, request.asker.person)
        notify(tx, request.in_public(), phrase, person=person, agent=question.agent, id=question.id)
    if was_parked:
        _take_up_again(tx, request, question)
    else:
        tell_agent(tx, question)


def answer_from_web(tx: Transaction, question_id: str, answer: str, visitor: Visitor = THE_ADMIN) -> None:
    question = next((q for q in waiting_questions(tx) if str(q.id) == question_id.strip()), None)
    if question is None or not visitor.sees(question.room_id):
        raise NotFound("That question is not open: it has been answered, or its turn has ended.")
    answer, is_approval = answer.strip(), question.ask.kind == "permission"
    if not answer or (is_approval and answer.lower() not in _WEB_ANSWERS):
        raise texts.USAGE.refusal(usage=" | ".join(_WEB_ANSWERS) if is_approval else "any text")
    choice = answer.lower() if is_approval else ""
    command = _WEB_ANSWERS[choice].format(question.id) if choice else f"/answer {question.agent} {answer}"
    asker, granted, for_task = (
        visitor.in_room(question.room_id),
        choice != "deny",
        choice == "approve_for_task",
    )
    if objection := why_not_answer(tx, asker, question, granted=granted):
        raise objection.refusal(Forbidden)
    request = store_request(tx, tx.room(question.room_id), asker, command, heard=False)
    answer_question(
        tx, request, question, granted=granted, answer="" if choice else answer, for_task=for_task
    )


def _take_up_again(tx: Transaction, request: Request, question: Question) -> None:
    """The work goes on with the rights of whoever asked for it, not of whoever answered."""
    room = tx.store.rooms[question.room_id]
    for other in tx.store.questions:  # Whatever else that turn asked, the next will ask again if it needs to.
        if other.state == "parked" and other.turn_id == question.turn_id:
            announce(tx, "cancelled", tx.store.questions.change(other, state="closed"))
            audit_approval(tx, other, "withdrawn")
    if question.card:
        card = tx.store.cards.card(room.id, question.card)
        save_cards(tx, room.id, [replace(card, parked=False)])
    elif question.purpose == "review":
        tx.store.tasks.change(tx.store.tasks[room.id], review="due")
    else:
        going_on, agent = Request.behind(tx, question), tx.store.roster.agents[question.agent]
        fields = {"purpose": "resume", "takes_up": question.id, "delegators": question.delegators}
        mailboxes.give_turn(tx, going_on, agent, request.id, **fields)
    wake_board(tx, room.id)
