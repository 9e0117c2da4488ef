"""The clauses by which a plan states order and replacement: `(after @a, #3)`, `（替换 #2）` and their kin."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from agw_actors.domain.mentions import Mention
from agw_actors.domain.roster import Roster

Relation = Literal["after", "replaces"]

_AFTER = (
    r"after|depends?\s+on|depends|dependenc(?:y|ies)|blocked\s+by|wait(?:s|ing)?\s+for|prerequisites?"
    r"|依赖于?|前置(?:任务|条件|依赖)?|等待"
)
_REPLACES = r"replac(?:es?|ing)|替换|替代|取代|代替"
_KEYWORD = re.compile(
    rf"(?<![a-z])(?:(?P<replaces>{_REPLACES})|{_AFTER}|[等待在](?=\s*[@＠#＃]))(?![a-z])", re.I
)
_BRACKETS = re.compile(r"[(（\[【]([^()（）\[\]【】\n]{1,300})[)）\]】]")
_FIELD = re.compile(
    rf"(?:^|(?<=[\s,，。;；|]))[*_]{{0,2}}(?:{_AFTER}|{_REPLACES})[*_ ]{{0,3}}[:：][^\n。;；]{{0,300}}", re.I
)
# Order put in words, as in "once @a is done, @b ...". It is taken as meant, but is never held against a plan.
# These are matched once each name has been overwritten with @ signs.
_NAMES = r"[*_]{0,2}+@++(?:[*_\s,，、和与及&]{1,8}+(?:and [*_]{0,2}+)?@++){0,8}+[*_]{0,2}+"
_IN_WORDS = re.compile(
    rf"\b(?:after|once|when)\s++{_NAMES}\s(?:is|are|has|have|finish|complete|deliver|done)"
    rf"|[等待]? ?(?<!@){_NAMES} ?(?:都|全部)?(?:完成|做完|写完|结束|交付)(?:之|以)?后",
    re.I,
)
_REFERENCE = re.compile(
    r"(?P<hash>[#＃])?(?P<first>\d{1,3}) ?(?:[-–~～至到]|to) ?[#＃]?(?P<last>\d{1,3})\b|"
    r"[@＠][*_]*(?P<name>\w[\w.-]*)|(?:[#＃]\s*|(?:card|卡片?)\s*#?)(?P<card>\d{1,6})"
    r"|(?:steps?|tasks?|items?|任务|步骤|第)?\s*(?P<item>\d{1,6})\s*[步项条]?(?!\s*[\w%])"
    r"|(?P<word>\w[\w.-]*)",
    re.I,
)
_CONNECTOR = re.compile(r"和|与|及|\band\b|之后|完成|都|后")


class Reference(Struct, frozen=True):
    kind: Literal["agent", "card", "item", "unknown"]  # An item is a number in the reply's own list.
    name: str = ""
    number: int = 0
    last: int = 0  # The end of a range, such as #1-#4.


class Clause(Struct, frozen=True):
    start: int
    end: int
    relation: Relation
    references: tuple[Reference, ...]
    in_words: bool = False


def find_clauses(prose: str, roster: Roster) -> list[Clause]:
    clauses = []
    for pattern in (_BRACKETS, _FIELD):
        for match in pattern.finditer(prose):
            if found := list(_read(match.group(), roster)):
                clauses += [Clause(*match.span(), relation, references) for relation, references in found]
        prose = blanked(prose, clauses)
    for match in _IN_WORDS.finditer(_overwritten(prose, roster.finder.mentions(prose), "@")):
        named = roster.mentioned_in(prose[match.start() : match.end()])
        names = tuple(Reference("agent", agent.name) for agent in named)
        clauses.append(Clause(*match.span(), "after", names, in_words=True))
    return sorted(clauses, key=lambda clause: clause.start)


def column_clauses(title: str, prose: str, roster: Roster) -> list[Clause] | None:
    """None unless the column is one of dependencies or replacements, whose cells need no keyword."""
    keyword = _KEYWORD.search(title)
    if keyword is None:
        return None
    found = list(_read(prose, roster)) or list(_read(f"{keyword.group()} {prose}", roster))
    return [Clause(0, len(prose), relation, references) for relation, references in found]


def blanked(prose: str, spans: Sequence[Clause | Mention]) -> str:
    return _overwritten(prose, spans, " ")


def _overwritten(prose: str, spans: Sequence[Clause | Mention], filler: str) -> str:
    characters = list(prose)
    for span in spans:
        characters[span.start : span.end] = filler * (span.end - span.start)
    return "".join(characters)


def _read(text: str, roster: Roster) -> Iterator[tuple[Relation, tuple[Reference, ...]]]:
    keywords = list(_KEYWORD.finditer(text))
    for index, keyword in enumerate(keywords):
        end = keywords[index + 1].start() if index + 1 < len(keywords) else len(text)
        if references := _references(text[keyword.end() : end], roster):
            yield "replaces" if keyword["replaces"] else "after", references


def _references(text: str, roster: Roster) -> tuple[Reference, ...]:
    marked: list[Reference] = []
    for mention in roster.finder.mentions(text):
        marked.append(Reference("agent", mention.name))
        text = text[: mention.start] + "," * (mention.end - mention.start) + text[mention.end :]
    bare: list[Reference] = []
    has_prose = False
    for found in _REFERENCE.finditer(_CONNECTOR.sub(",", text)):
        if found["last"]:
            span = {"number": int(found["first"]), "last": int(found["last"])}
            (marked if found["hash"] else bare).append(
                Reference("card" if found["hash"] else "item", "", **span)
            )
        elif found["name"]:
            marked.append(Reference("unknown", found["name"]))
        elif found["card"]:
            marked.append(Reference("card", number=int(found["card"])))
        elif found["item"]:
            bare.append(Reference("item", number=int(found["item"])))
        elif agent := roster.find(found["word"]):
            bare.append(Reference("agent", agent.name))
        else:
            has_prose = True
    # "(after 3 days)" names no card. "(after 3)" and "(after coder)" do.
    return (*marked, *([] if has_prose else bare))
