"""Putting a turn's prompt together from its binding and its room's transcript."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain.access import ADMIN, Asker, is_token_id
from agw_actors.domain.board_prompts import board_state, card_prompt, review_prompt, sources_of, under_review
from agw_actors.domain.briefing import Briefing, briefing_for
from agw_actors.domain.messages import Attachment, Message, Person
from agw_actors.domain.prompts import (
    BYSTANDER,
    Prompt,
    as_heard_by,
    is_own,
    prompt_text,
    split_history,
    spoken,
    under_correction,
    within_budget,
)
from agw_actors.domain.questions import late_answer
from agw_actors.domain.rooms import Binding
from agw_actors.domain.turns import Turn
from agw_actors.store.messages import NEWEST
from agw_actors.usecases.changes import handed_over
from agw_actors.usecases.question_states import late_answer_for
from agw_actors.usecases.transaction import STARTING, Transaction
from agw_actors.usecases.worktrees import branch_of

_MOST_NEWS = 10
_SHARES = (1, 0.7, 0.5, 0.35, 0.2, 0.1, 0.01)
_NOTE_BYTES = 600  # For what the agent's actor adds: a note on each file, and one of the adapter's.


def binding_of(tx: Transaction, room_id: str, agent: str) -> Binding:
    """A new one is not stored until there is something to remember."""
    binding_id = Binding.id_of(room_id, agent)
    return tx.store.bindings.get(binding_id) or Binding(id=binding_id, room_id=room_id, agent=agent)


def add_news(tx: Transaction, room_id: str, agent: str, text: str) -> None:
    """Unlike a message, it also reaches a turn whose cause is older."""
    binding = binding_of(tx, room_id, agent)
    tx.store.bindings.add(replace(binding, news=(*binding.news, f"[AGW] {text}")[-_MOST_NEWS:]))


def take_news(tx: Transaction, turn: Turn) -> tuple[str, ...]:
    binding = binding_of(tx, turn.room_id, turn.agent)
    if binding.news:
        tx.store.bindings.add(replace(binding, news=()))
    return turn.news + binding.news


def briefing_of(tx: Transaction, turn: Turn) -> Briefing:
    roster, in_task = tx.store.roster, tx.store.rooms[turn.room_id].kind == "task"
    others = roster.enabled if in_task and roster.agents[turn.agent].is_master else []
    statuses = {agent.name: tx.agent_status(agent.name) for agent in others}
    offline = frozenset(
        name for name, status in statuses.items() if status.state == "offline" and status != STARTING
    )
    traits = tx.traits(turn.agent)
    sends_files = traits.runs_tools and (traits.starts_program or bool(roster.agents[turn.agent].workspace))
    return briefing_for(
        roster,
        turn.agent,
        in_task=in_task,
        offline=offline,
        sends_files=sends_files,
        rules=_rules_for(tx, turn),
        branch=branch_of(tx, turn),
    )


def prompt_for(tx: Transaction, turn: Turn) -> tuple[Prompt, tuple[Attachment, ...]]:
    """If its backend takes only so much, earlier talk, results and diffs give way, never what is asked."""
    largest = tx.traits(turn.agent).largest_prompt
    for share in _SHARES:
        prompt, files = _prompt_within(tx, turn, share)
        if not largest or len(prompt.text_with_briefing.encode()) + (len(files) + 1) * _NOTE_BYTES <= largest:
            break
    return prompt, files


def _prompt_within(tx: Transaction, turn: Turn, share: float) -> tuple[Prompt, tuple[Attachment, ...]]:
    """`share` is of the limits on earlier talk, results and diffs."""
    binding = binding_of(tx, turn.room_id, turn.agent)
    keeps_sessions = tx.traits(turn.agent).keeps_sessions
    asked = (
        _board_work(tx, turn, int(share * tx.limits.result_characters))
        if turn.is_for_board
        else _talk(tx, turn)
    )
    late = [late_answer(question)] if (question := late_answer_for(tx, turn)) else []
    remembers = keeps_sessions and binding.briefing_digest is not None
    earlier = _earlier(tx, turn, binding, turn.cause_id - (not turn.is_for_board), remembers=remembers)
    earlier = [m for m in earlier if m.turn_id not in asked.quoted_turns and m.id not in turn.corrections]
    earlier = _with_bystanders_marked(
        tx, turn, within_budget(earlier, int(share * tx.limits.context_characters))
    )
    history, unseen = ((), earlier) if keeps_sessions else split_history(turn.agent, earlier)
    text = "\n\n".join(filter(None, [asked.text, *late]))
    heard_of = {message.changes.turn_id for message in unseen if message.changes}
    diffs = handed_over(tx, turn.agent, asked.takes_over | heard_of, int(share * tx.limits.diff_characters))
    notes = [*turn.news, *diffs, _board_for_master(tx, turn)]
    if corrections := _heard(tx, turn.room_id, turn.corrections):
        notes.append(under_correction(text))
        text = "\n".join(map(spoken, corrections))
    preface = "\n".join(filter(None, notes))
    briefing = briefing_of(tx, turn)
    prompt = Prompt(
        briefing=briefing.text,
        briefed=binding.briefing_digest == briefing.digest,
        history=history,
        text=prompt_text(unseen, text, interrupted=turn.interruptions > 0, preface=preface),
    )
    files = [*(file for message in reversed(corrections) for file in message.files), *asked.files]
    return prompt, tuple(dict.fromkeys(files))


def _rules_for(tx: Transaction, turn: Turn) -> str | None:
    """They read as an order, so an agent gets only those of somebody whom it serves."""
    if (rules := tx.store.rooms[turn.room_id].rules) is None:
        return None
    return rules.text if tx.serves(turn.agent, rules.author) else ""


def _heard(tx: Transaction, room_id: str, message_ids: Iterable[int]) -> list[Message]:
    return [
        message
        for message_id in dict.fromkeys(message_ids)
        for message in tx.store.messages.heard(room_id, after=message_id - 1, up_to=message_id, limit=1)
    ]


class _Asked(Struct, frozen=True):
    text: str = ""
    files: tuple[Attachment, ...] = ()
    quoted_turns: frozenset[int] = frozenset()  # Their answers are in the text, and need no second telling.
    takes_over: frozenset[int] = frozenset()  # The turns whose work it goes on with.


def _talk(tx: Transaction, turn: Turn) -> _Asked:
    """A person's files go on to those to whom the work is delegated."""
    if turn.purpose == "resume":  # It is told the late answer, and its session has had the rest.
        return _Asked()
    messages = _heard(tx, turn.room_id, (turn.cause_id, turn.request_id))
    text = spoken(messages[0])
    files = tuple(file for message in messages for file in message.files)
    return _Asked(text, files, takes_over=frozenset(filter(None, [messages[0].turn_id])))


def _board_work(tx: Transaction, turn: Turn, characters: int) -> _Asked:
    task, board = tx.store.tasks[turn.room_id], tx.store.cards.board(turn.room_id)
    # The goal reads as an order, so it holds only the words of those whom this agent serves.
    task = replace(task, goal=tuple(wish for wish in task.goal if tx.serves(turn.agent, wish.asker)))
    if turn.card is None:
        quoted = under_review(task, board)
        text = review_prompt(task, board, characters)
    else:
        quoted = sources_of(board, board[turn.card - 1])
        text = card_prompt(task, board, board[turn.card - 1], characters)
    files = [file for card in quoted for file in card.files] + [
        file for wish in task.goal for file in wish.files
    ]
    turns = frozenset(card.turn_id for card in quoted if card.turn_id)
    replaces = board[turn.card - 1].replaces if turn.card else None  # It may have been stopped half-way.
    return _Asked(
        text, tuple(files), turns, turns.union(filter(None, [replaces and board[replaces - 1].turn_id]))
    )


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
    if task is None or turn.is_for_board or not tx.store.roster.agents[turn.agent].is_master:
        return ""
    board = tx.store.cards.board(turn.room_id)
    return board_state(task, board) if board or task.plan else ""


def _with_bystanders_marked(tx: Transaction, turn: Turn, messages: list[Message]) -> list[Message]:
    """A request that was refused must not pass for open work when the agent later reads the room."""
    room = tx.store.rooms[turn.room_id]
    chat = room.chat or turn.asker.home or tx.place_of(room)
    people = {message.sender_id for message in messages if message.sender_id} - {ADMIN.id}
    askers = [Asker(Person(each, ""), None if is_token_id(each) else chat) for each in people]
    refused = {asker.person.id for asker in askers if not tx.serves(turn.agent, asker)}
    return [
        replace(message, sender=f"{message.sender}, {BYSTANDER}") if message.sender_id in refused else message
        for message in messages
    ]
