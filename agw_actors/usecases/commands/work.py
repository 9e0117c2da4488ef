"""Commands that start, correct, stop or reset agents' work in a room."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.board import Card
from agw_actors.domain.questions import Question
from agw_actors.domain.rooms import Binding
from agw_actors.domain.routing import route
from agw_actors.domain.turns import Turn
from agw_actors.usecases import mailboxes, steering
from agw_actors.usecases.board_views import whole_board
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.leaves import end_leaves
from agw_actors.usecases.preparation import cancel_waiting
from agw_actors.usecases.question_states import close_set_aside
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.stopping import stop_work


def to_all(call: Call) -> None:
    if not call.argument:
        raise call.usage()
    if not call.tx.store.roster.enabled:
        raise texts.NO_AGENTS.refusal()
    for agent in call.tx.store.roster.enabled:
        mailboxes.give_turn(call.tx, call.request, agent, call.request.id)


def steer(call: Call) -> None:
    agent, text = call.agent_and_text()
    steering.steer(call.tx, call.request, agent, call.wish(text))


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
    cards = [card for card in _open_cards(call) if with_job or card.agent in names]
    unrouted = _cancel_unrouted(call, names)
    stop_work(call.tx, call.request, turns, parked=parked, cards=cards, with_job=with_job, unrouted=unrouted)


def cancel_all(call: Call) -> None:
    turns, cards = _open_turns(call), _open_cards(call)
    unrouted = _cancel_unrouted(call, set(call.tx.store.roster.agents))
    stop_work(
        call.tx, call.request, turns, parked=_parked(call), cards=cards, with_job=True, unrouted=unrouted
    )


def new_sessions(call: Call) -> None:
    """A turn that is running ends in its old session."""
    names = [agent.name for agent in call.named_agents()] or list(call.tx.store.roster.agents)
    if not names:
        raise texts.NO_AGENTS.refusal()
    room_id, start = call.room.id, call.request.id
    parked = [q for q in waiting_questions(call.tx, room_id) if q.state == "parked" and q.agent in names]
    if not all(call.tx.may_act_for(call.request.asker, question.asker) for question in parked):
        raise texts.NOT_YOURS_TO_STOP.refusal()  # Parked work ends with its session.
    for name in names:
        call.tx.store.bindings.add(
            Binding(
                id=Binding.id_of(room_id, name), room_id=room_id, agent=name, since_id=start, seen_id=start
            )
        )
    close_set_aside(call.tx, lambda question: question.room_id == room_id and question.agent in names)
    end_leaves(call.tx, lambda leave: leave.room_id == room_id and leave.agent in names)
    call.reply(texts.NEW_SESSIONS, agents=", ".join(names))


def _cancel_unrouted(call: Call, agents: set[str]) -> int:
    """Counts the messages for those agents that still wait for their files."""
    tx, count = call.tx, 0
    for preparing in tx.store.preparing:
        is_here = (preparing.task_id or preparing.room_id) == call.room.id
        if is_here and tx.may_act_for(call.request.asker, Asker(preparing.inbound.sender, preparing.chat)):
            cancel_waiting(tx, preparing, sorted(agents))
            routed = route(preparing.inbound, tx.store.roster, quiet=False, quoted=None)
            count += any(agent.name in agents for agent in routed.agents)
    return count


def _open_turns(call: Call) -> list[Turn]:
    return [turn for turn in call.tx.store.turns.open_in(call.room.id) if not turn.is_cancelled]


def _parked(call: Call) -> list[Question]:
    return [q for q in waiting_questions(call.tx, call.room.id) if q.state == "parked" and not q.card]


def _open_cards(call: Call) -> list[Card]:
    return [
        card for card in whole_board(call.tx, call.room.id) if card.state in ("pending", "ready", "running")
    ]
