"""Stopping work at a person's wish, as far as it is theirs to stop."""

from collections.abc import Sequence

from agw_actors.domain import texts
from agw_actors.domain.board import Card
from agw_actors.domain.board_text import numbers_of
from agw_actors.domain.language import Language
from agw_actors.domain.questions import Question
from agw_actors.domain.turns import Turn, running_and_queued
from agw_actors.usecases import jobs, mailboxes
from agw_actors.usecases.board_edits import cancel_cards
from agw_actors.usecases.cards import running_card
from agw_actors.usecases.plans import drop_plan
from agw_actors.usecases.question_states import close_question
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import say


def stop_turn(tx: Transaction, request: Request, turn: Turn) -> None:
    """With its card, or if it is a review, its job. Either would only start it again."""
    cards = [card] if (card := running_card(tx, turn)) else []
    stop_work(tx, request, [turn], cards=cards, with_job=turn.purpose == "review")


def stop_work(
    tx: Transaction,
    request: Request,
    turns: Sequence[Turn],
    *,
    parked: Sequence[Question] = (),
    cards: Sequence[Card],
    with_job: bool,
    unrouted: int = 0,
) -> None:
    """`unrouted` counts messages that have been cancelled already."""
    asker, language = request.asker, tx.language(request.room)
    task = tx.store.tasks.get(request.room.id)
    tasks = [task] if with_job and task and (task.status == "running" or task.plan) else []
    if not (turns or parked or cards or tasks or unrouted):
        raise texts.NOTHING_TO_STOP.refusal()
    turns = [turn for turn in turns if tx.may_act_for(asker, turn.asker)]
    parked = [question for question in parked if tx.may_act_for(asker, question.asker)]
    cards = [card for card in cards if tx.may_act_for(asker, card.asker)]
    tasks = [task for task in tasks if tx.may_act_for(asker, task.asker)]
    if not (turns or parked or cards or tasks or unrouted):
        raise texts.NOT_YOURS_TO_STOP.refusal()

    for question in parked:
        close_question(tx, question)
    cancelled = cancel_cards(tx, request.room.id, cards) if cards else []
    mailboxes.cancel_turns(tx, filter(None, (tx.store.turns.get(turn.id) for turn in turns)))
    if work := _describe(language, turns, len(parked), cancelled, unrouted):
        # Agents hear this, or they would take up the cancelled request when they next read the room.
        say(tx, request, texts.STOPPED(language, work=work), heard=True)
    for task in tasks:
        drop_plan(tx, task.id)
        if jobs.has_plan(tx, tx.store.tasks.change(task, goal=())) or task.plan:
            jobs.pause(tx, request, texts.PAUSED_BY, by_person=True, person=asker.person.name)


def _describe(
    language: Language, turns: Sequence[Turn], parked: int, cards: list[Card], unrouted: int
) -> str:
    work = []
    for name in dict.fromkeys(turn.agent for turn in turns):
        running, queued = running_and_queued(turn for turn in turns if turn.agent == name)
        work.append(texts.STOPPED_WORK(language, agent=name, running=running, queued=queued))
    if parked:
        work.append(texts.STOPPED_QUESTIONS(language, count=parked))
    if cards:
        work.append(texts.STOPPED_CARDS(language, cards=numbers_of(cards)))
    if unrouted:
        work.append(texts.STOPPED_MESSAGES(language, count=unrouted))
    return ", ".join(work)
