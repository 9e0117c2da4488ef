"""Waiting for a person: a backend's questions and requests for permission, their answers, and parking."""

import re
from typing import Any

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.access import Asker, private_chat
from agw_actors.domain.buttons import question_buttons
from agw_actors.domain.errors import Forbidden, NotFound
from agw_actors.domain.events import Decision, agent_topic
from agw_actors.domain.listings import code_span
from agw_actors.domain.messages import Chat, Person, storable
from agw_actors.domain.questions import Question
from agw_actors.domain.reviews import UNREADABLE, Review, advice
from agw_actors.domain.stream import Ask
from agw_actors.domain.turns import Turn
from agw_actors.domain.visitors import THE_ADMIN, Visitor
from agw_actors.usecases import mailboxes
from agw_actors.usecases.audit import audit_approval
from agw_actors.usecases.cards import move_card, running_card, save_cards, wake_board
from agw_actors.usecases.leaves import give_leave
from agw_actors.usecases.names import named
from agw_actors.usecases.prompting import add_news
from agw_actors.usecases.question_states import announce, close_question, questions_of
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import Request, notify, post_notice, store_notice, store_request

_LONGEST_SHOWN = 8_000
_LONGEST_RECALLED = 300
_WEB_ANSWERS = {"approve": "/approve {}", "approve_for_task": "/approve {} task", "deny": "/deny {}"}


def is_asked_again(tx: Transaction, turn: Turn, ask: Ask) -> bool:
    """After re-attaching, the same ask comes again, and gets the answer that it has had meanwhile."""
    for known in questions_of(tx, turn):
        if (known.ask.id, known.ask.kind, known.ask.text) == (ask.id, ask.kind, ask.text):
            if known.state == "answered":
                tell_agent(tx, known)
            return True
        if known.ask.id == ask.id:
            close_question(tx, known, "withdrawn")
    return False


def new_question(tx: Transaction, turn: Turn, ask: Ask, **fields: Any) -> Question:
    return Question(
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
        **fields,
    )


def raise_question(tx: Transaction, turn: Turn, ask: Ask, review: Review = UNREADABLE) -> None:
    question = new_question(tx, turn, ask, review=review if ask.kind == "permission" else None)
    request = Request.behind(tx, turn)
    notice = store_notice(tx, request, _wording(tx, request, question))
    buttons = question_buttons(tx.language(request.room), question)
    owners = _owners_in_private(tx) if question.review and turn.asker.is_token else []
    posts = post_notice(tx, request, notice, to=_who_can_answer(tx, question), buttons=buttons, also=owners)
    question = replace(question, notice_id=notice.id, posts=tuple(post for post in posts if post.buttons))
    announce(tx, "new", tx.store.questions.add(question))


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
            close_question(tx, question, "expired")


def withdraw_question(tx: Transaction, turn: Turn, ask_id: str) -> None:
    for question in questions_of(tx, turn):
        if question.ask.id == ask_id and question.state == "open":
            close_question(tx, question, "withdrawn")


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
            tell_denial(tx, question, question.ask, _reason_for_denial(question))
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


def decision_on(tx: Transaction, question: Question) -> Decision:
    turn = tx.store.turns[question.turn_id]
    text = (question.answer or "") if question.granted else _reason_for_denial(question)
    return Decision(turn.attempt_key or "", question.ask.id, bool(question.granted), text)


def tell_agent(tx: Transaction, question: Question) -> None:
    tx.emit(agent_topic(question.agent), decision_on(tx, question))


def tell_denial(tx: Transaction, work: Turn | Question, ask: Ask, reason: str) -> None:
    """For a backend whose refusals have no place for a reason."""
    if not tx.traits(work.agent).hears_reasons:
        add_news(tx, work.room_id, work.agent, f"You were denied: {ask.text[:_LONGEST_RECALLED]}\n{reason}")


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
        going_on, agent = (
            Request(question.request_id, room, question.asker),
            tx.store.roster.agents[question.agent],
        )
        fields = {"purpose": "resume", "takes_up": question.id, "delegators": question.delegators}
        mailboxes.give_turn(tx, going_on, agent, request.id, **fields)
    wake_board(tx, room.id)


def _who_can_answer(tx: Transaction, question: Question) -> Asker:
    asker, chat = question.asker, question.asker.home
    if question.needs_owner and chat and chat.is_group and tx.standing(asker) == "member":
        for owner in tx.store.channels.masked[chat.channel].owners:
            return Asker(named(tx, chat, Person(owner, "")), chat)
    return asker


def _owners_in_private(tx: Transaction) -> list[Chat]:
    """A script cannot judge its own request, and nobody may be watching its room."""
    channels = (channel for channel in tx.store.channels.masked.values() if channel.enabled)
    return [private_chat(channel.name, owner) for channel in channels for owner in channel.owners]


def _reason_for_denial(question: Question) -> str:
    found = advice(question.review) if question.review else ""
    return " ".join(filter(None, (f"{question.answered_by} said no.", question.answer, found)))


def _wording(tx: Transaction, request: Request, question: Question) -> str:
    ask, language = question.ask, tx.language(request.room)
    text = "\n".join([ask.text, *(f"- {option}" for option in ask.options)])
    # An agent's words inside AGW's own notice must not be able to pass for AGW's.
    fence = "`" * (max(map(len, re.findall("`+", text[:_LONGEST_SHOWN])), default=0) + 3)
    quoted = f"{fence}\n{text[:_LONGEST_SHOWN]}\n{fence}"
    if len(text) > _LONGEST_SHOWN:
        quoted += "\n" + texts.MORE_IN_API(language, count=len(text) - _LONGEST_SHOWN)
    if question.review is None:
        return texts.ASKS_QUESTION(language, agent=question.agent, id=question.id, text=quoted)
    concerns = [f"- {code_span(each.rule)} {each.explained(language)}" for each in question.review.concerns]
    review = "\n".join([texts.RISKS[question.review.risk](language), "", *concerns])
    return texts.ASKS_PERMISSION(language, agent=question.agent, id=question.id, text=quoted, review=review)
