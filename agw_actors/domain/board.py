"""A task's board: its cards, how they move, and what may happen next. A board is its cards, oldest first."""

from collections.abc import Collection, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain.access import Asker
from agw_actors.domain.messages import Attachment

CardState = Literal["pending", "ready", "running", "completed", "failed", "cancelled"]
Move = Literal[
    "release", "hold", "start", "withdraw", "park", "complete", "fail", "retry", "cancel", "replace"
]

TRANSITIONS: dict[Move, tuple[tuple[CardState, ...], CardState]] = {
    "release": (("pending",), "ready"),  # All that it depends on is completed.
    "hold": (("ready",), "pending"),  # It has come to depend on something that is not.
    "start": (("ready",), "running"),
    "withdraw": (("running",), "ready"),  # Its backend turned out to be down, and never saw it.
    "park": (("running",), "pending"),  # It waits for a person.
    "complete": (("running",), "completed"),
    "fail": (("pending", "ready", "running"), "failed"),
    "retry": (("failed", "cancelled"), "pending"),
    "cancel": (("pending", "ready", "running", "failed"), "cancelled"),
    "replace": (("pending", "ready", "running", "completed", "failed", "cancelled"), "cancelled"),
}
UNSTARTED = ("pending", "ready", "failed")
STARTED = ("running", "completed")
UNFINISHED = TRANSITIONS["cancel"][0]


class Card(Struct, frozen=True, kw_only=True):
    id: int
    room_id: str
    number: int  # Its place on the board, from 1. This is how people and agents name it.
    agent: str
    brief: str
    asker: Asker
    cause_id: int  # The message that opened it.
    created_at: float
    depends_on: tuple[int, ...] = ()
    replaces: int | None = None
    own_revisions: int = 0  # How many of its earlier versions the agent replaced by itself.
    state: CardState = "pending"
    turn_id: int | None = None
    parked: bool = False
    outdated: bool = False  # Work that it builds on has been replaced since it started.
    result: str | None = None  # The answer, or why it failed.
    files: tuple[Attachment, ...] = ()


Board = Sequence[Card]


class NewCard(Struct, frozen=True):
    agent: str
    brief: str
    depends_on: tuple[int, ...] = ()
    replaces: int | None = None


def can(card: Card, move: Move) -> bool:
    return card.state in TRANSITIONS[move][0]


def moved(card: Card, move: Move, **fields: Any) -> Card:
    if not can(card, move):
        raise ValueError(f"Card #{card.number} is {card.state}, so it cannot {move}.")
    fields = {"parked": False, "outdated": card.outdated and move == "complete", **fields}
    return replace(card, state=TRANSITIONS[move][1], **fields)


def due_moves(board: Board) -> list[tuple[Card, Move]]:
    """What makes each waiting card's state agree with those that it depends on."""
    moves: list[tuple[Card, Move]] = []
    for card in board:
        if card.state in ("pending", "ready"):
            move: Move = "release" if is_unblocked(board, card) else "hold"
            if can(card, move):
                moves.append((card, move))
    return moves


def is_unblocked(board: Board, card: Card) -> bool:
    return not card.parked and all(board[number - 1].state == "completed" for number in card.depends_on)


def next_cards(board: Board, still_stopping: Collection[int] = ()) -> dict[str, Card]:
    """For each agent that runs no card, its oldest ready one.

    Work on the cards in `still_stopping` is cancelled but has not ended, and must not overlap its sequel.
    """
    busy = {card.agent for card in board if card.state == "running"}
    oldest: dict[str, Card] = {}
    for card in board:
        if card.state == "ready" and card.agent not in busy:
            oldest.setdefault(card.agent, card)
    return {
        agent: card
        for agent, card in oldest.items()
        if card.number not in still_stopping and card.replaces not in still_stopping
    }


def is_at_rest(board: Board) -> bool:
    return not any(card.state in ("ready", "running") for card in board)


def dependants(board: Board, numbers: Iterable[int], states: Collection[str] = UNSTARTED) -> list[Card]:
    """The cards in those states that depend on these, directly or not."""
    waiting_for: dict[int, list[Card]] = {}
    for card in board:
        for number in card.depends_on if card.state in states else ():
            waiting_for.setdefault(number, []).append(card)
    found: dict[int, Card] = {}
    todo = list(numbers)
    while todo:
        for card in waiting_for.pop(todo.pop(), []):
            found[card.number] = card
            todo.append(card.number)
    return list(found.values())


def replaced_numbers(board: Board) -> set[int]:
    return {card.replaces for card in board if card.replaces}


def current_versions(board: Board, number: int) -> list[int]:
    """The card, or what has replaced it. Work that was split has several."""
    current = [number]
    replaced = set()
    for card in board[number:]:
        if card.replaces in current:
            current.append(card.number)
            replaced.add(card.replaces)
    return [version for version in current if version not in replaced]


def following_replacements(board: Board, card: Card) -> Card:
    """The card, waiting for the current versions of what it depends on."""
    if all(board[number - 1].state != "cancelled" for number in card.depends_on):
        return card
    versions = {version for number in card.depends_on for version in current_versions(board, number)}
    return replace(card, depends_on=tuple(sorted(versions)))


def with_cards(board: Board, added: Sequence[Card]) -> list[Card]:
    """A card that replaces another cancels it, waits for what it waited for, and gets its dependants.

    Those of them that have started keep their results, and are out of date.
    """
    replaced = replaced_numbers(added)
    outdated = {card.number for card in dependants(board, replaced, STARTED)}
    result = [replace(card, outdated=True) if card.number in outdated else card for card in board]
    result = [moved(card, "replace") if card.number in replaced else card for card in result]
    result += [_with_inherited_order(board, card) for card in added]
    return [following_replacements(result, card) if card.state in UNSTARTED else card for card in result]


def _with_inherited_order(board: Board, card: Card) -> Card:
    if card.replaces is None:
        return card
    inherited = following_replacements(board, board[card.replaces - 1]).depends_on
    waits_for = {*card.depends_on, *(n for n in inherited if board[n - 1].state != "cancelled")}
    return replace(card, depends_on=tuple(sorted(waits_for - {card.replaces})))


def find_cycle(board: Board) -> list[int]:
    """Cards that would wait for each other for ever, or nothing."""
    try:
        TopologicalSorter(
            {card.number: card.depends_on for card in board if card.state in UNSTARTED}
        ).prepare()
    except CycleError as error:
        return sorted(set(error.args[1]))
    return []
