"""Commands that start, stop or reset agents' work in a room."""

from agw_actors.domain import texts
from agw_actors.domain.board import Card
from agw_actors.domain.board_text import numbers_of
from agw_actors.domain.questions import Question
from agw_actors.domain.rooms import Binding
from agw_actors.domain.turns import Turn
from agw_actors.usecases import jobs, mailboxes
from agw_actors.usecases.board_edits import cancel_cards
from agw_actors.usecases.board_views import whole_board
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.commands.information import running_and_queued
from agw_actors.usecases.question_states import close_question, close_set_aside
from agw_actors.usecases.questions import waiting_questions


def to_all(call: Call) -> None:
    if not call.argument:
        raise call.usage()
    if not call.tx.store.roster.enabled:
        raise texts.NO_AGENTS.refusal()
    for agent in call.tx.store.roster.enabled:
        mailboxes.give_turn(call.tx, call.request, agent, call.request.id)


def cancel(call: Call) -> None:
    agents = call.named_agents()
    if not agents:
        raise call.usage()
    names = {agent.name for agent in agents}
    turns = [turn for turn in _open_turns(call) if not names.isdisjoint((turn.agent, *turn.delegators))]
    with_job = any(agent.is_master for agent in agents)  # Every card is the master's delegated work.
    parked = [
        question for question in _parked(call) if with_job or names & {question.agent, *question.delegators}
    ]
    _stop(
        call, turns, parked, [card for card in _open_cards(call) if with_job or card.agent in names], with_job
    )


def cancel_all(call: Call) -> None:
    _stop(call, _open_turns(call), _parked(call), _open_cards(call), with_job=True)


def new_sessions(call: Call) -> None:
    """A turn that is running ends in its old session."""
    names = [agent.name for agent in call.named_agents()] or list(call.tx.store.roster.agents)
    if not names:
        raise texts.NO_AGENTS.refusal()
    room_id, start = call.room.id, call.request.id
    for name in names:
        call.tx.store.bindings.add(
            Binding(
                id=Binding.id_of(room_id, name), room_id=room_id, agent=name, since_id=start, seen_id=start
            )
        )
    close_set_aside(call.tx, lambda question: question.room_id == room_id and question.agent in names)
    call.reply(texts.NEW_SESSIONS, agents=", ".join(names))


def _open_turns(call: Call) -> list[Turn]:
    return [turn for turn in call.tx.store.turns.open_in(call.room.id) if turn.state != "stopping"]


def _parked(call: Call) -> list[Question]:
    return [q for q in waiting_questions(call.tx, call.room.id) if q.state == "parked" and not q.card]


def _open_cards(call: Call) -> list[Card]:
    return [
        card for card in whole_board(call.tx, call.room.id) if card.state in ("pending", "ready", "running")
    ]


def _stop(call: Call, turns: list[Turn], parked: list[Question], cards: list[Card], with_job: bool) -> None:
    tx, asker = call.tx, call.request.asker
    task = tx.store.tasks.get(call.room.id)
    tasks = [task] if with_job and task and task.status == "running" else []
    if not (turns or parked or cards or tasks):
        raise texts.NOTHING_TO_STOP.refusal()
    turns = [turn for turn in turns if tx.may_act_for(asker, turn.asker)]
    parked = [question for question in parked if tx.may_act_for(asker, question.asker)]
    cards = [card for card in cards if tx.may_act_for(asker, card.asker)]
    tasks = [task for task in tasks if tx.may_act_for(asker, task.asker)]
    if not (turns or parked or cards or tasks):
        raise texts.NOT_YOURS_TO_STOP.refusal()

    for question in parked:
        close_question(tx, question)
    cancelled = cancel_cards(tx, call.room.id, cards) if cards else []
    mailboxes.cancel_turns(tx, filter(None, (tx.store.turns.get(turn.id) for turn in turns)))
    if work := _describe(call, turns, len(parked), cancelled):
        # Agents hear this, or they would take up the cancelled request when they next read the room.
        call.say(texts.STOPPED(call.language, work=work), heard=True)
    for task in tasks:
        if jobs.has_plan(tx, tx.store.tasks.change(task, goal=())):
            jobs.pause(tx, call.request, texts.PAUSED_BY, by_person=True, person=asker.person.name)


def _describe(call: Call, turns: list[Turn], parked: int, cards: list[Card]) -> str:
    work = []
    for name in dict.fromkeys(turn.agent for turn in turns):
        running, queued = running_and_queued(turn for turn in turns if turn.agent == name)
        work.append(texts.STOPPED_WORK(call.language, agent=name, running=running, queued=queued))
    if parked:
        work.append(texts.STOPPED_QUESTIONS(call.language, count=parked))
    if cards:
        work.append(texts.STOPPED_CARDS(call.language, cards=numbers_of(cards)))
    return ", ".join(work)
