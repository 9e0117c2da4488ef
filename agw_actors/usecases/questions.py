"""Waiting for a person: a backend's questions and requests for permission, their answers, and parking."""

import re

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.access import ADMIN, Asker
from agw_actors.domain.buttons import question_buttons
from agw_actors.domain.errors import NotFound
from agw_actors.domain.events import Decision, agent_topic
from agw_actors.domain.messages import storable
from agw_actors.domain.questions import Question
from agw_actors.domain.stream import Ask
from agw_actors.domain.turns import Turn
from agw_actors.usecases import mailboxes
from agw_actors.usecases.cards import move_card, running_card, save_cards, wake_board
from agw_actors.usecases.question_states import announce, close_question, late_answer_for, questions_of
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import Request, notify, say, store_request

_LONGEST_SHOWN = 8_000


def raise_question(tx: Transaction, turn: Turn, ask: Ask) -> None:
    """After re-attaching, the same ask comes again, and gets the answer that it has had meanwhile."""
    ask = Ask(ask.id, ask.kind, storable(ask.text), tuple(map(storable, ask.options)), ask.seconds)
    for known in questions_of(tx, turn):
        if (known.ask.id, known.ask.kind, known.ask.text) == (ask.id, ask.kind, ask.text):
            if known.state == "answered":
                _tell_agent(tx, known)
            return
        if known.ask.id == ask.id:
            close_question(tx, known)
    question = Question(
        id=tx.store.questions.next_id(),
        room_id=turn.room_id,
        agent=turn.agent,
        ask=ask,
        asker=turn.asker,
        request_id=turn.request_id,
        turn_id=turn.id,
        purpose=turn.purpose if turn.is_for_board else "resume",
        card=turn.card,
        delegators=turn.delegators,
        created_at=tx.now,
    )
    if leave := _leave_for(tx, turn, ask):
        tx.store.questions.change(leave, leave_used=True)
        tx.store.questions.add(question)
        _tell_agent(
            tx,
            tx.store.questions.change(
                question, state="answered", granted=True, answered_by=leave.answered_by
            ),
        )
        return
    request = Request.behind(tx, turn)
    announce(tx, "new", tx.store.questions.add(question))
    buttons = question_buttons(tx.language(request.room), question)
    posts = say(tx, request, _wording(tx, request, question), to=turn.asker, buttons=buttons)
    tx.store.questions.change(question, posts=tuple(post for post in posts if post.buttons))


def park_turn(tx: Transaction, turn: Turn) -> None:
    """Frees the agent. Nothing has been allowed, and the answer is still wanted."""
    waiting = [question for question in questions_of(tx, turn) if question.state == "open"]
    if not waiting or turn.state != "running":
        return
    for question in waiting:
        tx.store.questions.change(question, state="parked", expires_at=tx.now + tx.limits.parked_seconds)
    tx.store.turns.change(turn, was_parked=True)
    if card := running_card(tx, turn):
        move_card(tx, card, "park", parked=True)
    mailboxes.cancel_turns(tx, [turn])
    request = Request.behind(tx, turn)
    duration = texts.duration(tx.language(request.room), tx.limits.parked_seconds)
    notify(tx, request, texts.PARKED, agent=turn.agent, duration=duration)


def waiting_questions(tx: Transaction, room_id: str | None = None) -> list[Question]:
    expire_questions(tx)
    return [q for q in tx.store.questions if q.awaits_person and room_id in (None, q.room_id)]


def expire_questions(tx: Transaction) -> None:
    for question in tx.store.questions:
        if question.expires_at is not None and tx.now >= question.expires_at:
            close_question(tx, question)


def withdraw_question(tx: Transaction, turn: Turn, ask_id: str) -> None:
    for question in questions_of(tx, turn):
        if question.ask.id == ask_id and question.state == "open":
            close_question(tx, question)


def may_answer(tx: Transaction, asker: Asker, question: Question) -> bool:
    """An owner may, and so may whoever asked, for as long as the agent serves them."""
    is_theirs = asker.person.id == question.asker.person.id and tx.serves(question.agent, asker)
    return is_theirs or tx.standing(asker) == "owner"


def answer_question(
    tx: Transaction, request: Request, question: Question, *, granted: bool, answer: str
) -> None:
    """`request` is the answering message. The first answer wins."""
    if not may_answer(tx, request.asker, question):
        raise texts.NOT_YOURS_TO_ANSWER.refusal()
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
    if question.ask.kind == "permission":
        phrase = texts.APPROVED if granted else texts.DENIED
        notify(tx, request.in_public(), phrase, person=person, agent=question.agent, id=question.id)
    if was_parked:
        _take_up_again(tx, request, question)
    else:
        _tell_agent(tx, question)


def answer_from_web(tx: Transaction, question_id: str, answer: str) -> None:
    question = next((q for q in waiting_questions(tx) if str(q.id) == question_id.strip()), None)
    if question is None:
        raise NotFound("That question is not open: it has been answered, or its turn has ended.")
    answer, is_approval = answer.strip(), question.ask.kind == "permission"
    if not answer or (is_approval and answer.lower() not in ("approve", "deny")):
        raise texts.USAGE.refusal(usage="approve | deny" if is_approval else "any text")
    command = f"/{answer.lower()} {question.id}" if is_approval else f"/answer {question.agent} {answer}"
    request = store_request(tx, tx.room(question.room_id), Asker(ADMIN), command, heard=False)
    granted = not is_approval or answer.lower() == "approve"
    answer_question(tx, request, question, granted=granted, answer="" if is_approval else answer)


def decision_on(tx: Transaction, question: Question) -> Decision:
    turn = tx.store.turns[question.turn_id]
    text = question.answer or ""
    if not question.granted:
        text = f"{question.answered_by} said no. {text}".strip()
    return Decision(turn.attempt_key or "", question.ask.id, bool(question.granted), text)


def _tell_agent(tx: Transaction, question: Question) -> None:
    tx.emit(agent_topic(question.agent), decision_on(tx, question))


def _take_up_again(tx: Transaction, request: Request, question: Question) -> None:
    """The work goes on with the rights of whoever asked for it, not of whoever answered."""
    room = tx.store.rooms[question.room_id]
    for other in tx.store.questions:  # Whatever else that turn asked, the next will ask again if it needs to.
        if other.state == "parked" and other.turn_id == question.turn_id:
            announce(tx, "cancelled", tx.store.questions.change(other, state="closed"))
    if question.card:
        card = tx.store.cards.card(room.id, question.card)
        save_cards(tx, room.id, [replace(card, parked=False)])
    elif question.purpose == "review":
        tx.store.tasks.change(tx.store.tasks[room.id], review="due")
    else:
        going_on, agent = (
            Request(question.request_id, room, question.asker),
            tx.store.roster.agents[question.agent],
        )
        fields = {"purpose": "resume", "takes_up": question.id, "delegators": question.delegators}
        mailboxes.give_turn(tx, going_on, agent, request.id, **fields)
    wake_board(tx, room.id)


def _leave_for(tx: Transaction, turn: Turn, ask: Ask) -> Question | None:
    late = late_answer_for(tx, turn)
    if late and late.granted and not late.leave_used and ask.kind == "permission":
        return late if (late.ask.kind, late.ask.text) == (ask.kind, ask.text) else None
    return None


def _wording(tx: Transaction, request: Request, question: Question) -> str:
    ask, language = question.ask, tx.language(request.room)
    text = "\n".join([ask.text, *(f"- {option}" for option in ask.options)])
    # An agent's words inside AGW's own notice must not be able to pass for AGW's.
    fence = "`" * (max(map(len, re.findall("`+", text[:_LONGEST_SHOWN])), default=0) + 3)
    quoted = f"{fence}\n{text[:_LONGEST_SHOWN]}\n{fence}"
    if len(text) > _LONGEST_SHOWN:
        quoted += "\n" + texts.MORE_IN_API(language, count=len(text) - _LONGEST_SHOWN)
    phrase = texts.ASKS_PERMISSION if ask.kind == "permission" else texts.ASKS_QUESTION
    return phrase(language, agent=question.agent, id=question.id, text=quoted)
