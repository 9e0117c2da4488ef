"""Cuts Markdown into pieces that each fit one post and read well alone."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Only block structure matters here, and the rules left out are very slow on some texts. So is the rule
# for tables, which fills in every missing cell: tables are found among the paragraphs instead.
_BLOCKS = MarkdownIt().disable(["inline", "reference", "html_block", "lheading"])
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_UNDER_TABLE_HEADER = re.compile(r"[\s>|:]*-[\s|:-]*")
_UP_TO_LAST_PAUSE = re.compile(r".*[\s，。！？；、]", re.DOTALL)


def utf16_units(text: str) -> int:
    """How Telegram and WeChat count a text's length."""
    return len(text.encode("utf-16-le", "replace")) // 2


def read_blocks(markdown: str) -> tuple[list[str], list[Token]]:
    """Returns the lines, with their ends, and the tokens whose `map` counts those lines."""
    markdown = re.sub(r"\r\n?", "\n", markdown)
    return _LINE.findall(markdown), _BLOCKS.parse(markdown)


class _Seam(IntEnum):
    """How good a place is for a cut."""

    WITHIN_LINE = 0
    LINE = 1
    LIST_ITEM = 2
    BLOCK = 3


@dataclass(frozen=True, slots=True)
class _Part:
    """Text that is never cut, and the seam before it."""

    text: str
    size: int
    seam: _Seam
    tables: int = 0


@dataclass(frozen=True, kw_only=True)
class Splitter:
    """`size` measures text in the unit of `limit`. The size of two texts joined must be their sum."""

    limit: int
    size: Callable[[str], int]
    max_tables: int

    def split(self, markdown: str) -> list[str]:
        parts = list(self._parts(markdown))
        if self.size(markdown) <= self.limit and sum(part.tables for part in parts) <= self.max_tables:
            return [markdown]
        pieces = (piece.lstrip("\n").rstrip() for piece in self._pack(parts, self.limit))
        return [piece for piece in pieces if piece] or [""]

    def _parts(self, markdown: str) -> Iterator[_Part]:
        lines, tokens = read_blocks(markdown)
        seams = _seams(tokens)
        framed = {start: (token, end) for token, start, end in _fences_and_tables(lines, tokens)}
        number = 0
        while number < len(lines):
            seam = seams.get(number, _Seam.LINE)
            if number in framed:
                token, end = framed[number]
                yield from self._block_parts(token, lines[number:end], seam)
                number = end
            else:
                yield from self._line_parts(lines[number], seam)
                number += 1

    def _block_parts(self, token: Token, lines: list[str], seam: _Seam) -> Iterator[_Part]:
        """A fence or table stays whole, or becomes several that are each complete."""
        whole, tables = "".join(lines), int(token.type != "fence")
        # A large one may come to start a piece, where it has no list or quote to be nested in.
        if self.size(whole) <= (self.limit // 2 if token.level else self.limit):
            yield _Part(whole, self.size(whole), seam, tables)
            return
        if tables:
            opening, body, closing = "".join(lines[:2]), lines[2:], "\n"
        else:
            opening, closing = f"{token.markup}{token.info}\n", f"\n{token.markup}\n"
            body = _LINE.findall(token.content)
        room = self.limit - self.size(opening + closing)
        if room < self.limit // 2:
            yield from self._rows(lines)
            return
        for rows in self._pack(list(self._rows(body)), room) if body else [""]:
            block = opening + rows.removesuffix("\n") + closing
            yield _Part(block, self.size(block), seam, tables)

    def _rows(self, lines: Iterable[str]) -> Iterator[_Part]:
        for line in lines:
            yield from self._line_parts(line, _Seam.LINE)

    def _line_parts(self, line: str, seam: _Seam) -> Iterator[_Part]:
        start, most = 0, self.limit // 4
        while start < len(line):
            text = line[start : start + most]
            while (size := self.size(text)) > most and len(text) > 1:
                text = text[: len(text) // 2]
            if start + len(text) < len(line) and (pause := _UP_TO_LAST_PAUSE.match(text, len(text) // 2)):
                text = text[: pause.end()]
                size = self.size(text)
            yield _Part(text, size, _Seam.WITHIN_LINE if start else seam)
            start += len(text)

    def _pack(self, parts: list[_Part], room: int) -> Iterator[str]:
        start = 0
        while start < len(parts):
            end = self._cut(parts, start, room)
            yield "".join(part.text for part in parts[start:end])
            start = end

    def _cut(self, parts: list[_Part], start: int, room: int) -> int:
        """The best seam in the second half of what fits. Going back no further keeps the whole linear."""
        size, tables = parts[start].size, parts[start].tables
        cuts = []
        for index in range(start + 1, len(parts)):
            cuts.append((size, parts[index].seam, index))
            size += parts[index].size
            tables += parts[index].tables
            if size > room or tables > self.max_tables:
                half = cuts[-1][0] / 2
                return max((seam, cut) for before, seam, cut in cuts if before >= half)[1]
        return len(parts)


def _fences_and_tables(lines: list[str], tokens: list[Token]) -> Iterator[tuple[Token, int, int]]:
    for token in tokens:
        start, end = token.map or (0, 0)
        if token.type == "fence":
            yield token, start, end
        elif token.type == "paragraph_open":
            for header in range(start, end - 1):
                if "|" in lines[header] and _UNDER_TABLE_HEADER.fullmatch(lines[header + 1]):
                    yield token, header, end
                    break


def _seams(tokens: list[Token]) -> dict[int, _Seam]:
    seams, after_heading = {}, False
    for token in tokens:
        if token.map and token.level == 0:
            seams[token.map[0]] = _Seam.LINE if after_heading else _Seam.BLOCK
            after_heading = token.type == "heading_open"
        elif token.map and token.level == 1 and token.type == "list_item_open":
            seams.setdefault(token.map[0], _Seam.LIST_ITEM)
    return seams
