"""Commands that answer what an agent is waiting for."""

import re

from agw_actors.domain import texts
from agw_actors.domain.access import is_same_chat, private_chat
from agw_actors.domain.questions import Question
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.question_answers import answer_question, why_not_answer
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.transcript import store_request

_ID_AND_REASON = re.compile(r"(?:[#＃]?(\d{1,12})(?!\S))?(.*)", re.DOTALL)
_FOR_TASK = ("task", "任务", "本任务")


def answer(call: Call) -> None:
    agent, text = call.agent_and_text()
    if not text:
        raise call.usage()
    questions = [q for q in _within_reach(call) if q.ask.kind == "question" and q.agent == agent.name]
    here = [question for question in questions if question.room_id == call.room.id]
    if not here and len({question.room_id for question in questions}) > 1:
        raise texts.ASKED_IN_SEVERAL.refusal(agent=agent.name)
    _answer(call, (here or questions)[:1], granted=True, text=text)


def approve(call: Call) -> None:
    _decide(call, granted=True)


def deny(call: Call) -> None:
    _decide(call, granted=False)


def _decide(call: Call, *, granted: bool) -> None:
    number, reason = _ID_AND_REASON.findall(call.argument)[0]
    for_task = granted and reason.strip().lower() in _FOR_TASK
    if granted and reason.strip() and not for_task:  # "/approve but only the tests" must not approve it all.
        raise call.usage()
    approvals = [question for question in _within_reach(call) if question.ask.kind == "permission"]
    chosen = [question for question in approvals if not number or question.id == int(number)]
    if not number and (len(chosen) > 1 or any(_may_mean_another(call, question) for question in chosen)):
        raise texts.WHICH_APPROVAL.refusal(ids=", ".join(f"{q.id} ({q.agent})" for q in approvals))
    _answer(call, chosen, granted=granted, text="" if granted else reason.strip(), for_task=for_task)


def _may_mean_another(call: Call, question: Question) -> bool:
    return not _was_shown_here(call, question) or _follows_anothers_answer(call, question)


def _was_shown_here(call: Call, question: Question) -> bool:
    """An owner can reach every task's approvals, and must not allow one unseen."""
    chat = call.request.asker.chat
    if question.room_id == call.room.id or chat is None:
        return question.room_id == call.room.id
    places = [chat] if chat.is_group else [chat, private_chat(chat.channel, call.request.asker.person.id)]
    return any(is_same_chat(post.chat, place) for post in question.posts for place in places)


def _follows_anothers_answer(call: Call, question: Question) -> bool:
    """The sender may mean the one before it, which somebody else has just answered."""
    earlier = (other for other in call.tx.store.questions if other.turn_id == question.turn_id)
    return any(other.answered_by not in (None, call.request.asker.person.name) for other in earlier)


def _answer(call: Call, chosen: list[Question], *, granted: bool, text: str, for_task: bool = False) -> None:
    if not chosen:
        raise texts.NOTHING_TO_ANSWER.refusal()
    tx, request, [question] = call.tx, call.request, chosen
    if objection := why_not_answer(tx, request.asker, question, granted=granted):
        raise objection.refusal()
    if question.room_id != call.room.id:  # What follows from it belongs to the question's room.
        request = store_request(
            tx, tx.room(question.room_id), request.asker, f"/{call.command.name} {call.argument}", heard=False
        )
    answer_question(tx, request, question, granted=granted, answer=text, for_task=for_task)
    is_out_of_sight = request is not call.request and (request.asker.chat is None or question.asker.is_token)
    if question.ask.kind == "question" or is_out_of_sight:
        call.reply(texts.PASSED_ON, agent=question.agent)


def _within_reach(call: Call) -> list[Question]:
    rooms = call.rooms_within_reach()
    return [
        question
        for question in waiting_questions(call.tx)
        if question.room_id in rooms or (call.by_owner and question.asker.is_token)
    ]
