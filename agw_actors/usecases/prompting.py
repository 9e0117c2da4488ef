"""Putting a turn's prompt together from its binding and its room's transcript."""

from msgspec.structs import replace

from agw_actors.domain.access import ADMIN, Asker, why_not_served
from agw_actors.domain.briefing import briefing_for
from agw_actors.domain.messages import Message, Person
from agw_actors.domain.prompts import (
    BYSTANDER,
    Prompt,
    as_heard_by,
    is_own,
    prompt_text,
    split_history,
    within_budget,
)
from agw_actors.domain.rooms import Binding
from agw_actors.domain.turns import Turn
from agw_actors.store.messages import NEWEST
from agw_actors.usecases.transaction import Transaction


def binding_of(tx: Transaction, room_id: str, agent: str) -> Binding:
    """A new one is not stored until there is something to remember."""
    binding_id = Binding.id_of(room_id, agent)
    return tx.store.bindings.get(binding_id) or Binding(id=binding_id, room_id=room_id, agent=agent)


def prompt_for(tx: Transaction, turn: Turn) -> Prompt:
    binding = binding_of(tx, turn.room_id, turn.agent)
    keeps_sessions = tx.traits(turn.agent).keeps_sessions
    remembers = keeps_sessions and binding.briefing_digest is not None
    heard, limit = tx.store.messages.heard, tx.limits.context_messages

    after = min(binding.seen_id if remembers else binding.since_id, turn.cause_id - 1)
    *earlier, cause = heard(turn.room_id, after=after, up_to=turn.cause_id, limit=limit + 1)
    if remembers:
        earlier = [message for message in earlier if not is_own(message, turn.agent)]
    else:
        # While this turn waited, the agent answered earlier ones. A session would know those answers.
        later = heard(turn.room_id, after=turn.cause_id, up_to=NEWEST, limit=limit)
        own = [message for message in later if is_own(message, turn.agent)]
        earlier = as_heard_by(turn.agent, earlier + own, binding.since_id)
    earlier = _with_bystanders_marked(tx, turn, within_budget(earlier, tx.limits.context_characters))

    history, unseen = ((), earlier) if keeps_sessions else split_history(turn.agent, earlier)
    briefing = briefing_for(tx.store.roster, turn.agent)
    return Prompt(
        briefing=briefing.text,
        briefed=binding.briefing_digest == briefing.digest,
        history=history,
        text=prompt_text(unseen, cause, interrupted=turn.interruptions > 0),
    )


def _with_bystanders_marked(tx: Transaction, turn: Turn, messages: list[Message]) -> list[Message]:
    """A request that was refused must not pass for open work when the agent later reads the room."""
    chat = tx.store.rooms[turn.room_id].chat
    if chat is None:
        return messages
    agent, traits = tx.store.roster.agents[turn.agent], tx.traits(turn.agent)
    people = {message.sender_id for message in messages if message.sender_id not in (None, ADMIN.id)}
    askers = [Asker(Person(person_id or "", ""), chat) for person_id in people]
    refused = {
        asker.person.id for asker in askers if why_not_served(agent, traits, asker, tx.standing(asker))
    }
    return [
        replace(message, sender=f"{message.sender}, {BYSTANDER}") if message.sender_id in refused else message
        for message in messages
    ]
