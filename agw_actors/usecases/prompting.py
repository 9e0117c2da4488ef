"""Putting a turn's prompt together from its binding and its room's transcript."""

from msgspec.structs import replace

from agw_actors.domain.access import ADMIN, Asker
from agw_actors.domain.board import Card
from agw_actors.domain.board_prompts import board_state, card_prompt, review_prompt, sources_of, under_review
from agw_actors.domain.briefing import Briefing, briefing_for
from agw_actors.domain.messages import Message, Person
from agw_actors.domain.prompts import (
    BYSTANDER,
    Prompt,
    as_heard_by,
    is_own,
    prompt_text,
    split_history,
    spoken,
    within_budget,
)
from agw_actors.domain.rooms import Binding
from agw_actors.domain.turns import Turn
from agw_actors.store.messages import NEWEST
from agw_actors.usecases.transaction import STARTING, Transaction


def binding_of(tx: Transaction, room_id: str, agent: str) -> Binding:
    """A new one is not stored until there is something to remember."""
    binding_id = Binding.id_of(room_id, agent)
    return tx.store.bindings.get(binding_id) or Binding(id=binding_id, room_id=room_id, agent=agent)


def briefing_of(tx: Transaction, turn: Turn) -> Briefing:
    roster, in_task = tx.store.roster, tx.store.rooms[turn.room_id].kind == "task"
    others = roster.enabled if in_task and roster.agents[turn.agent].is_master else []
    statuses = {agent.name: tx.agent_status(agent.name) for agent in others}
    offline = frozenset(
        name for name, status in statuses.items() if status.state == "offline" and status != STARTING
    )
    return briefing_for(roster, turn.agent, in_task=in_task, offline=offline)


def prompt_for(tx: Transaction, turn: Turn) -> Prompt:
    binding = binding_of(tx, turn.room_id, turn.agent)
    keeps_sessions = tx.traits(turn.agent).keeps_sessions
    asked, quoted = _what_is_asked(tx, turn)
    up_to = turn.cause_id - (turn.purpose == "talk")
    earlier = _earlier(
        tx, turn, binding, up_to, remembers=keeps_sessions and binding.briefing_digest is not None
    )
    quoted_turns = {card.turn_id for card in quoted if card.turn_id}
    earlier = [message for message in earlier if message.turn_id not in quoted_turns]
    earlier = _with_bystanders_marked(tx, turn, within_budget(earlier, tx.limits.context_characters))
    history, unseen = ((), earlier) if keeps_sessions else split_history(turn.agent, earlier)
    briefing = briefing_of(tx, turn)
    return Prompt(
        briefing=briefing.text,
        briefed=binding.briefing_digest == briefing.digest,
        history=history,
        text=prompt_text(
            unseen, asked, interrupted=turn.interruptions > 0, preface=_board_for_master(tx, turn)
        ),
    )


def _what_is_asked(tx: Transaction, turn: Turn) -> tuple[str, list[Card]]:
    """And the cards whose results that quotes, so that they are not told twice."""
    if turn.purpose == "talk":
        [cause] = tx.store.messages.heard(turn.room_id, after=turn.cause_id - 1, up_to=turn.cause_id, limit=1)
        return spoken(cause), []
    task, board = tx.store.tasks[turn.room_id], tx.store.cards.board(turn.room_id)
    # The goal reads as an order, so it holds only the words of those whom this agent serves.
    task = replace(task, goal=tuple(wish for wish in task.goal if tx.serves(turn.agent, wish.asker)))
    if turn.card is None:
        return review_prompt(task, board, tx.limits.result_characters), under_review(task, board)
    card = board[turn.card - 1]
    return card_prompt(task, board, card, tx.limits.result_characters), sources_of(board, card)


def _earlier(tx: Transaction, turn: Turn, binding: Binding, up_to: int, *, remembers: bool) -> list[Message]:
    heard, limit = tx.store.messages.heard, tx.limits.context_messages
    after = binding.seen_id if remembers else binding.since_id
    earlier = heard(turn.room_id, after=after, up_to=up_to, limit=limit) if after < up_to else []
    if remembers:
        return [message for message in earlier if not is_own(message, turn.agent)]
    # While this turn waited, the agent answered earlier ones. A session would know those answers.
    later = heard(turn.room_id, after=up_to, up_to=NEWEST, limit=limit)
    own = [message for message in later if is_own(message, turn.agent)]
    return as_heard_by(turn.agent, earlier + own, binding.since_id)


def _board_for_master(tx: Transaction, turn: Turn) -> str:
    task = tx.store.tasks.get(turn.room_id)
    if task is None or turn.purpose != "talk" or not tx.store.roster.agents[turn.agent].is_master:
        return ""
    board = tx.store.cards.board(turn.room_id)
    return board_state(task, board) if board else ""


def _with_bystanders_marked(tx: Transaction, turn: Turn, messages: list[Message]) -> list[Message]:
    """A request that was refused must not pass for open work when the agent later reads the room."""
    chat = tx.store.rooms[turn.room_id].chat or turn.asker.chat
    if chat is None:
        return messages
    people = {message.sender_id for message in messages if message.sender_id not in (None, ADMIN.id)}
    askers = [Asker(Person(person_id or "", ""), chat) for person_id in people]
    refused = {asker.person.id for asker in askers if not tx.serves(turn.agent, asker)}
    return [
        replace(message, sender=f"{message.sender}, {BYSTANDER}") if message.sender_id in refused else message
        for message in messages
    ]
