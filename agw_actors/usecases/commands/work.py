"""Commands that start, stop or reset agents' work in a room."""

from agw_actors.domain import texts
from agw_actors.domain.rooms import Binding
from agw_actors.domain.turns import Turn
from agw_actors.usecases import mailboxes
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.commands.information import running_and_queued


def to_all(call: Call) -> None:
    if not call.argument:
        raise call.usage()
    if not call.tx.store.roster.enabled:
        raise call.misuse(texts.NO_AGENTS)
    for agent in call.tx.store.roster.enabled:
        mailboxes.give_turn(call.tx, call.request, agent, call.request.id)


def cancel(call: Call) -> None:
    names = {agent.name for agent in call.named_agents()}
    if not names:
        raise call.usage()
    turns = call.tx.store.turns.open_in(call.room.id)
    _stop(call, [turn for turn in turns if not names.isdisjoint((turn.agent, *turn.delegators))])


def cancel_all(call: Call) -> None:
    _stop(call, call.tx.store.turns.open_in(call.room.id))


def new_sessions(call: Call) -> None:
    """A turn that is running ends in its old session."""
    names = [agent.name for agent in call.named_agents()] or list(call.tx.store.roster.agents)
    if not names:
        raise call.misuse(texts.NO_AGENTS)
    room_id, start = call.room.id, call.request.id
    for name in names:
        call.tx.store.bindings.add(
            Binding(
                id=Binding.id_of(room_id, name), room_id=room_id, agent=name, since_id=start, seen_id=start
            )
        )
    call.reply(texts.NEW_SESSIONS, agents=", ".join(names))


def _stop(call: Call, turns: list[Turn]) -> None:
    turns = [turn for turn in turns if turn.state != "stopping"]
    if not turns:
        raise call.misuse(texts.NOTHING_TO_STOP)
    turns = [turn for turn in turns if call.by_owner or turn.asker.person.id == call.request.asker.person.id]
    if not turns:
        raise call.misuse(texts.NOT_YOURS_TO_STOP)
    work = []
    for name in dict.fromkeys(turn.agent for turn in turns):
        running, queued = running_and_queued(turn for turn in turns if turn.agent == name)
        work.append(texts.STOPPED_WORK(call.language, agent=name, running=running, queued=queued))
    # Agents hear this, or they would take up the cancelled request when they next read the room.
    call.say(texts.STOPPED(call.language, work=", ".join(work)), heard=True)
    mailboxes.cancel_turns(call.tx, turns)
