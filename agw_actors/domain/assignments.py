"""Which mentions in a master's reply hand out work, and with what brief and clauses."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from agw_actors.domain.clauses import Clause, blanked, column_clauses, find_clauses
from agw_actors.domain.outline import Block, Line, outline
from agw_actors.domain.roster import Roster

_OWNER_FIELD = re.compile(
    r"[\W_]*+(?:负责人?|执行人?|执行者|责任人|指派给?|分配给|owners?|assignees?|assigned\s+to|who)[*_\s]*[:：]",
    re.I,
)
_ONLY_DECORATION = re.compile(r"[\W_]*+(?:\d{1,3}[.、)）][\W_]*+)?(?:请|please)?[\W_]*+", re.I)
_JOINED = re.compile(r"[\s*_,，、/&+]*+(?:and|和|与|及|跟|以及)?[\s*_]*+", re.I)
_REQUEST = re.compile(
    r"(?:请|让|由|麻烦|然后|接着|最后|同时|\b(?:then|next|finally|also|meanwhile|please))[\W_]*$",
    re.I,
)
# Later in an item, this is its content.
_HANDOVER = re.compile(r"(?:交给|安排|\b(?:ask|have|need))[\W_]*$", re.I)
_CODE_SPAN_CLAUSE = re.compile(r"`([(（][^`\n]{1,300}[)）])`")
_LOOK_BACK = 30


@dataclass
class Assignment:
    agent: str
    block: Block
    start: int
    leads: bool  # Its name starts a line or an item.
    is_addressed: bool  # It leads, is the first name of an item, or follows a word of request.
    clauses: list[Clause] = field(default_factory=list)

    @property
    def has_clause(self) -> bool:
        return any(not clause.in_words for clause in self.clauses)


def find_assignments(
    reply: str, roster: Roster, master: str, have_cards: set[str], *, strict: bool
) -> tuple[Block, list[Assignment]]:
    """The reply's outline, and its assignments in order. `strict` is for reviews, full of thanks."""
    reader = _Reader(roster, master, strict)
    root = outline(_CODE_SPAN_CLAUSE.sub(r"\1", reply), reader.starts_anew)
    found = _without_recaps(reader.read(root))
    # A name that is only talked about is no second card for someone who has been given one.
    given = have_cards | {each.agent for each in found if each.is_addressed or each.has_clause}
    return root, [each for each in found if each.is_addressed or each.has_clause or each.agent not in given]


def _without_recaps(found: list[Assignment]) -> list[Assignment]:
    """A remark such as "@a and @b can start now" only goes over the list again."""
    listed = {each.agent for each in found if each.block.kind != "paragraph"}
    by_block = [list(group) for _, group in groupby(found, lambda each: each.block)]
    return [each for group in by_block if not _is_recap(group, listed) for each in group]


def _is_recap(group: list[Assignment], listed: set[str]) -> bool:
    block = group[0].block
    is_remark = block.kind == "paragraph" and not block.children and len(group) > 1
    return is_remark and all(each.agent in listed and not each.has_clause for each in group)


class _Reader:
    def __init__(self, roster: Roster, master: str, strict: bool) -> None:
        self._roster = roster
        self._master = master
        self._strict = strict

    def starts_anew(self, block: Block, line: Line) -> bool:
        prose = self._without_clauses(line.prose)
        mentions = self._roster.finder.mentions(prose)
        if not mentions or _OWNER_FIELD.match(prose):
            return False
        if _ONLY_DECORATION.fullmatch(prose, 0, mentions[0].start) and block.kind == "paragraph":
            return True
        return any(self._roster.finder.mentions(self._without_clauses(own.prose)) for own in block.lines)

    def read(self, block: Block) -> list[Assignment]:
        fields = [child for child in block.children if block.kind != "root" and self._is_field(child)]
        own = self._own_assignments(block, fields)
        below = [found for child in block.children if child not in fields for found in self.read(child)]
        if block.kind == "paragraph":  # "This goes to @a and @b:" only announces the list under it.
            listed = {each.agent for each in below if each.is_addressed}
            own = [each for each in own if each.agent not in listed]
        owners = {each.agent for each in own}
        return own + [each for each in below if each.agent not in owners or each.has_clause]

    def _is_field(self, block: Block) -> bool:
        """A line such as "Owner: @a" or "(after @b)" is about the block above it."""
        prose = "\n".join(line.prose for line in block.lines)
        if block.children or not prose.strip():
            return False
        if any(_OWNER_FIELD.match(line.prose) for line in block.lines):
            return block.kind == "paragraph" or len(block.lines) == 1
        clauses = find_clauses(prose, self._roster)
        return bool(clauses) and not self._roster.finder.mentions(blanked(prose, clauses))

    def _own_assignments(self, block: Block, fields: list[Block]) -> list[Assignment]:
        parts = [line.prose for each in (block, *fields) for line in each.lines]
        for_all: list[Clause] = []
        for title, cell in block.cells:
            if (clauses := column_clauses(title, cell.prose, self._roster)) is not None:
                for_all += clauses
            else:
                parts.append(f"{title}: {cell.prose}" if _OWNER_FIELD.match(f"{title}:") else cell.prose)
        prose = "\n".join(parts)
        clauses = find_clauses(prose, self._roster)
        found = self._mentions_in(block, blanked(prose, clauses))
        _attach(clauses, found)
        merged: dict[str, Assignment] = {}
        for each in found:
            first = merged.setdefault(each.agent, each)
            first.clauses = list(dict.fromkeys([*first.clauses, *each.clauses, *for_all]))
        counted = [each for each in merged.values() if not self._strict or each.leads or each.has_clause]
        return [each for each in counted if each.agent != self._master and self._has_brief(block)]

    def _mentions_in(self, block: Block, prose: str) -> list[Assignment]:
        found: list[Assignment] = []
        previous_end = 0
        has_owner_field = any(_OWNER_FIELD.match(line) for line in prose.split("\n"))
        for mention in self._roster.finder.mentions(prose):
            if found and _JOINED.fullmatch(prose, previous_end, mention.start):
                leads, is_addressed = found[-1].leads, found[-1].is_addressed
            else:
                line_start = prose.rfind("\n", 0, mention.start) + 1
                leads = block.kind != "row" and bool(
                    _ONLY_DECORATION.fullmatch(prose, line_start, mention.start)
                )
                if has_owner_field:
                    is_addressed = bool(_OWNER_FIELD.match(prose, line_start))
                else:
                    before = prose[max(0, mention.start - _LOOK_BACK) : mention.start]
                    asked = _REQUEST.search(before) or (not found and _HANDOVER.search(before))
                    is_addressed = leads or bool(asked) or (block.kind != "paragraph" and not found)
            found.append(Assignment(mention.name, block, mention.start, leads, is_addressed))
            previous_end = mention.end
        return found

    def _has_brief(self, block: Block) -> bool:
        """A name on a line by itself is a signature."""
        if block.children or block.cells:
            return True
        text = "\n".join(line.text for line in block.lines)
        return any(character.isalnum() for character in blanked(text, self._roster.finder.mentions(text)))

    def _without_clauses(self, prose: str) -> str:
        return blanked(prose, find_clauses(prose, self._roster))


def _attach(clauses: list[Clause], found: list[Assignment]) -> None:
    """A clause is about the names since the last clause; failing those, that one's, or those that follow."""
    subjects: list[Assignment] = []
    since = 0
    for clause in clauses:
        before = [each for each in found if since <= each.start < clause.start]
        after = [each for each in found if each.start >= clause.end]
        subjects = (after or before) if clause.in_words else (before or subjects or after)
        named = {reference.name for reference in clause.references}
        others = [each for each in subjects if each.agent not in named]
        # In "@b, check what @a wrote (after #1)", it is not about a.
        for each in [each for each in others if each.is_addressed] or others or subjects:
            each.clauses.append(clause)
        since = clause.end
