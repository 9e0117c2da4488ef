"""From what an agent wrote in a task to the cards that it means."""

import re
from collections.abc import Iterable, Iterator

from agw_actors.domain import texts
from agw_actors.domain.assignments import Assignment, find_assignments
from agw_actors.domain.board import Board, NewCard, current_versions
from agw_actors.domain.clauses import Clause, Reference
from agw_actors.domain.errors import Refused
from agw_actors.domain.outline import Block
from agw_actors.domain.roster import Roster

LONGEST_PLAN = 100_000  # Characters. It is read on the ledger's only writer.
MOST_MENTIONS = 2_000

_FAILED = re.compile(r"[\s*_#`]*FAILED[*_`]*\s*[:：]")
_SHORTEST_BRIEF = 3


def read_plan(reply: str, roster: Roster, master: str, board: Board, *, strict: bool) -> list[NewCard]:
    """The cards that a master's reply opens. They take the numbers after the board's. Raises `Refused`."""
    mentions = roster.finder.mentions(reply)
    if all(mention.name == master for mention in mentions):
        return []
    if len(reply) > LONGEST_PLAN or len(mentions) > MOST_MENTIONS:
        raise texts.PLAN_TOO_LONG.refusal(characters=LONGEST_PLAN, mentions=MOST_MENTIONS)
    root, assignments = find_assignments(reply, roster, master, {card.agent for card in board}, strict=strict)
    resolver = _Resolver(board, root, assignments)
    return [resolver.card_for(assignment, index) for index, assignment in enumerate(assignments)]


def read_revision(answer: str, roster: Roster, agent: str) -> str | None:
    """The brief with which an agent gives itself a new version of its card: its name first on a line."""
    for mention in roster.finder.mentions(answer)[:MOST_MENTIONS]:
        before = answer[max(0, mention.start - 20) : mention.start].rpartition("\n")[2]
        after = answer[mention.end : mention.end + 200].lstrip("*_:：,， ").partition("\n")[0]
        if (
            mention.name == agent
            and not before.strip("* _")
            and sum(map(str.isalnum, after)) >= _SHORTEST_BRIEF
        ):
            return answer[mention.end :].partition("\n\n")[0].lstrip("*_:：,， ").strip()
    return None


def says_failed(answer: str) -> bool:
    return _FAILED.match(answer) is not None


class _Resolver:
    def __init__(self, board: Board, root: Block, assignments: list[Assignment]) -> None:
        self._board = board
        self._new = dict(enumerate(assignments, len(board) + 1))
        self._items: dict[int, list[Block]] = {}
        for block in root.descendants():
            if block.number:
                self._items.setdefault(block.number, []).append(block)

    def card_for(self, assignment: Assignment, index: int) -> NewCard:
        number = len(self._board) + 1 + index
        depends_on: set[int] = set()
        replaces: set[int] = set()
        for clause in assignment.clauses:
            for reference in self._singly(clause.references):
                if clause.relation == "replaces":
                    replaces.add(self._replaced(reference))
                else:
                    depends_on.update(self._awaited(reference, clause, number))
        if len(replaces) > 1:
            raise texts.REPLACES_SEVERAL.refusal(agent=assignment.agent)
        return NewCard(
            assignment.agent, assignment.block.text(), tuple(sorted(depends_on)), min(replaces, default=None)
        )

    def _singly(self, references: Iterable[Reference]) -> Iterator[Reference]:
        for reference in references:
            if reference.last > len(self._board) + len(self._new):
                raise _unknown(Reference("card", number=reference.last))
            for number in range(reference.number, max(reference.number, reference.last) + 1):
                yield Reference(reference.kind, reference.name, number)

    def _awaited(self, reference: Reference, clause: Clause, number: int) -> list[int]:
        if reference.kind == "agent":
            cards = [other for other, each in self._new.items() if each.agent == reference.name]
            if clause.in_words or reference.name == self._new[number].agent:
                cards = [other for other in cards if other < number]
            cards = cards or self._latest_of(reference.name)
            if cards or clause.in_words:
                return cards
        elif reference.kind == "item" and (cards := self._of_item(reference.number)):
            return cards
        elif reference.number in self._new:
            return [reference.number]
        elif 0 < reference.number <= len(self._board):
            return current_versions(self._board, reference.number)
        raise _unknown(reference)

    def _replaced(self, reference: Reference) -> int:
        if reference.kind == "agent" and (latest := self._latest_of(reference.name)):
            return latest[0]
        if 0 < reference.number <= len(self._board):
            return current_versions(self._board, reference.number)[-1]
        raise _unknown(reference)

    def _latest_of(self, agent: str) -> list[int]:
        return [card.number for card in self._board if card.agent == agent and card.state != "cancelled"][-1:]

    def _of_item(self, label: int) -> list[int]:
        for item in self._items.get(label, []):
            blocks = {item, *item.descendants()}
            if cards := [number for number, each in self._new.items() if each.block in blocks]:
                return cards
        return []


def _unknown(reference: Reference) -> Refused:
    return texts.UNKNOWN_REFERENCE.refusal(reference=reference.name or f"#{reference.number}")
