"""Finding `@name` in text as people and models type it."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import islice

from msgspec import Struct

_AT = r"[@＠][*_]{0,3}+"
# `@coders`, `@coder-bot`, `@coder/sdk` and `@coder.com` are other words; `@coder帮我` and `@coder.` are not.
_WORD_GOES_ON = r"[A-Za-z0-9]|[-_/][A-Za-z0-9]|\.[a-z]{2}"
_CODE_SPAN_OR_URL = re.compile(
    r"(?<!`)(`{1,3})(?!`).{1,2000}?(?<!`)\1(?!`)|(?:://|mailto:|\bwww\.)[!-(*-~]+", re.ASCII
)
_FENCE = re.compile(r"\s*+(?:(?:[-*+]|\d{1,3}[.)])\s++)?(`{3,}+(?=[^`]*+$)|~{3,})")
_MAY_HIDE = re.compile(r"[`>\t]|~~~|    |://|mailto:|www\.")
_LIST_ITEM = re.compile(r"\s*+(?:[-*+•]\s|\d{1,3}[.)、])")
_NEAR_ENOUGH = 0.65
_MOST_UNKNOWN = 10


class Mention(Struct, frozen=True):
    name: str  # The agent's own name, whichever alias was typed.
    start: int
    end: int


class NameFinder:
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` maps each name and alias to the agent's own name."""
        self._names = sorted(names.items(), key=lambda item: -len(item[0]))
        choices = [
            f"((?i:{re.escape(typed)}))" + f"(?!{_WORD_GOES_ON})" * typed[-1].isascii()
            for typed, _ in self._names
        ]
        longest_name = "|".join(choices) or "(?!)"
        self._known = re.compile(f"{_AT}(?:{longest_name})")
        self._unknown = re.compile(rf"(?<![A-Za-z0-9]){_AT}(?!{longest_name})(?P<word>\w[\w-]{{0,40}})")

    def mentions(self, text: str) -> list[Mention]:
        found: list[Mention] = []
        if self._known.search(text):
            prose = prose_only(text)
            for name in self._known.finditer(prose):
                start, follows_mention = name.start(), bool(found) and found[-1].end == name.start()
                if follows_mention or not _ends_an_address(prose[start - 1 : start]):
                    found.append(Mention(self._names[(name.lastindex or 1) - 1][1], start, name.end()))
        return found

    def near_misses(self, text: str) -> dict[str, str]:
        """What was typed, and the name that was probably meant."""
        if not self._unknown.search(text):
            return {}
        unknown = islice(self._unknown.finditer(prose_only(text)), _MOST_UNKNOWN)
        return dict(filter(None, (self._guess(found["word"]) for found in unknown)))

    def _guess(self, word: str) -> tuple[str, str] | None:
        best: tuple[float, str, str] = (0, "", "")
        for known, name in self._names:
            # Chinese puts no space after a name, so only as much as the name is compared.
            typed = word if word.isascii() else word[: len(known)]
            best = max(best, (SequenceMatcher(None, typed.lower(), known.lower()).ratio(), typed, name))
        likeness, typed, name = best
        return (typed, name) if _NEAR_ENOUGH <= likeness < 1 else None


def _ends_an_address(character: str) -> bool:
    return character.isascii() and character.isalnum()


def prose_only(text: str) -> str:
    """The text with code, block quotes and URLs blanked out. Every character keeps its position.

    This is one pass and not a Markdown parser, because it runs on the ledger's only writer, and because
    in a chat the line after a quote is not part of the quote.
    """
    if not _MAY_HIDE.search(text):
        return text
    lines = []
    fence = ""
    in_list = False
    may_start_code = False
    for line in text.split("\n"):
        stripped = line.strip()
        indented = line.startswith(("    ", "\t"))
        if fence:
            hidden = True
            if stripped.startswith(fence) and not stripped.strip(fence[0]):
                fence = ""
        elif opening := _FENCE.match(line):
            hidden, fence = True, opening.group(1)
        elif indented and may_start_code and not in_list:
            hidden = True
        else:
            hidden = stripped.startswith(">")
            may_start_code = not stripped
            if stripped and not line[0].isspace():
                in_list = _LIST_ITEM.match(line) is not None
        lines.append(" " * len(line) if hidden else _blank_code_and_urls(line))
    return "\n".join(lines)


def _blank_code_and_urls(line: str) -> str:
    return _CODE_SPAN_OR_URL.sub(lambda match: " " * len(match.group()), line)
