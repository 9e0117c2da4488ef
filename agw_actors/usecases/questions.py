"""Waiting for a person: a backend's questions and requests for permission, and parking."""

import re
from typing import Any

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.access import Asker, private_chat
from agw_actors.domain.buttons import question_buttons
from agw_actors.domain.events import Decision, agent_topic
from agw_actors.domain.listings import code_span
from agw_actors.domain.messages import Chat, Person
from agw_actors.domain.questions import Question
from agw_actors.domain.reviews import UNREADABLE, Review, advice
from agw_actors.domain.stream import Ask
from agw_actors.domain.turns import Turn
from agw_actors.usecases import mailboxes
from agw_actors.usecases.cards import move_card, running_card
from agw_actors.usecases.names import named
from agw_actors.usecases.prompting import add_news
from agw_actors.usecases.question_states import announce, close_question, questions_of
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, post_notice, store_notice

_LONGEST_SHOWN = 8_000
_LONGEST_RECALLED = 300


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


def decision_on(tx: Transaction, question: Question) -> Decision:
    turn = tx.store.turns[question.turn_id]
    text = (question.answer or "") if question.granted else reason_for_denial(question)
    return Decision(turn.attempt_key or "", question.ask.id, bool(question.granted), text)


def tell_agent(tx: Transaction, question: Question) -> None:
    tx.emit(agent_topic(question.agent), decision_on(tx, question))


def tell_denial(tx: Transaction, work: Turn | Question, ask: Ask, reason: str) -> None:
    """For a backend whose refusals have no place for a reason."""
    if not tx.traits(work.agent).hears_reasons:
        add_news(tx, work.room_id, work.agent, f"You were denied: {ask.text[:_LONGEST_RECALLED]}\n{reason}")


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


def reason_for_denial(question: Question) -> str:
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
