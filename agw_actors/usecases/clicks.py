"""Buttons. Each does what a command would, with the rights of whoever pressed it."""

from collections.abc import Callable

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.buttons import Action, reference_to
from agw_actors.domain.errors import Refused
from agw_actors.domain.happenings import Click
from agw_actors.domain.messages import Inbound
from agw_actors.domain.outbox import platform_key
from agw_actors.usecases import rooms
from agw_actors.usecases.accept import accept_message
from agw_actors.usecases.jobs import may_drive
from agw_actors.usecases.names import named
from agw_actors.usecases.plans import start_plan
from agw_actors.usecases.question_answers import answer_question, why_not_answer
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.stopping import stop_turn
from agw_actors.usecases.tasks import follow, tasks_for
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, say, store_request


def accept_click(tx: Transaction, click: Click) -> str:
    """Returns what to tell that person alone."""
    action = Action.read(click.action)
    if not tx.store.receipts.is_first(f"click:{platform_key(click.chat.channel, click.id)}", tx.now):
        reply = texts.CLICK_DONE
    elif handler := _HANDLERS.get(action.verb):
        reply = handler(tx, click, Asker(named(tx, click.chat, click.person), click.chat), action)
    else:
        reply = texts.CLICK_OUTDATED
    return reply(rooms.language_at_the_door(tx, click.chat, "", None))


def _stop(tx: Transaction, click: Click, asker: Asker, action: Action) -> texts.Phrase:
    turn = next((turn for turn in tx.store.turns if reference_to(turn) == action.subject), None)
    if turn is None or turn.is_cancelled:
        return texts.NOTHING_TO_STOP
    if tx.standing(asker) == "stranger" or not tx.may_act_for(asker, turn.asker):
        return texts.NOT_YOURS_TO_STOP
    stop_turn(tx, store_request(tx, tx.room(turn.room_id), asker, f"/cancel {turn.agent}", heard=False), turn)
    return texts.CLICK_DONE


def _answer(tx: Transaction, click: Click, asker: Asker, action: Action) -> texts.Phrase:
    question = next((q for q in waiting_questions(tx) if reference_to(q) == action.subject), None)
    if question is None or (question.ask.kind == "question") != (action.verb == "choose"):
        return texts.CLICK_OUTDATED
    granted, for_task = action.verb != "deny", (action.verb, action.option) == ("approve", "task")
    if objection := why_not_answer(tx, asker, question, granted=granted):
        return objection
    answer, command = "", f"/{action.verb} {question.id}" + " task" * for_task
    if action.verb == "choose":
        options = {str(index): option for index, option in enumerate(question.ask.options)}
        if action.option not in options:
            return texts.CLICK_OUTDATED
        answer = options[action.option]
        command = f"/answer {question.agent} {answer}"
    request = store_request(tx, tx.room(question.room_id), asker, command, heard=False)
    answer_question(tx, request, question, granted=granted, answer=answer, for_task=for_task)
    return texts.CLICK_DONE


def _decide_on_plan(tx: Transaction, click: Click, asker: Asker, action: Action) -> texts.Phrase:
    task = tx.store.tasks.get(action.subject)
    if task is None or task.plan is None or str(task.plan.id) != action.option:
        return texts.CLICK_OUTDATED
    if not (task in tasks_for(tx, asker) and may_drive(tx, asker, task)):
        return texts.NOT_YOUR_PLAN
    command = "/startplan" if action.verb == "start" else "/revise"
    request = store_request(tx, tx.room(task.id), asker, command, heard=False)
    if action.verb == "revise":  # A button takes no text, so the plan waits for the words.
        follow(tx, request, task.id)
        notify(tx, request, texts.HOW_TO_REVISE)
        return texts.HOW_TO_REVISE
    try:
        start_plan(tx, request)
    except Refused as refusal:  # The board has changed under it.
        say(tx, request, texts.worded(refusal, tx.language(request.room)))
        return texts.SEE_BELOW
    return texts.CLICK_DONE


def _allow(tx: Transaction, click: Click, asker: Asker, action: Action) -> texts.Phrase:
    if tx.standing(asker) != "owner":
        return texts.OWNERS_ONLY
    command = "/允许" if action.subject == "zh" else "/allow"
    accept_message(
        tx, Inbound(id=click.id, where=click.chat, sender=asker.person, text=command, is_click=True)
    )
    return texts.CLICK_DONE


_HANDLERS: dict[str, Callable[[Transaction, Click, Asker, Action], texts.Phrase]] = {
    "stop": _stop,
    "approve": _answer,
    "deny": _answer,
    "choose": _answer,
    "start": _decide_on_plan,
    "revise": _decide_on_plan,
    "allow": _allow,
}
