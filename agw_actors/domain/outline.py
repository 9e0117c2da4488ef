"""The outline of a model's reply: which lines belong together, and what stands under what.

This is not CommonMark, on purpose. Models indent sub-items by two spaces under `1.`, number with `1、`, and
put one assignment on each line of what Markdown takes for a single paragraph.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from textwrap import dedent
from typing import Literal

from agw_actors.domain.mentions import prose_only

_HEADING = re.compile(r" {0,3}(#{1,6})\s+")
_RULE = re.compile(r"\s*+(?:[-*_=]\s*+){3,}+$")
_ITEM = re.compile(
    r"""\s*+(?:
        [-*+•·▪●◦–]\s+ (?:\[[ xX]\]\s+)?
      | (?P<bold>\*\*)? (?: \(?（?(?P<number>\d{1,3})(?:\.(?!\d)|[)）、．]|\ufe0f?\u20e3)
                          | [①-⑳] | [一二三四五六七八九十]{1,2}、
                          | \d{1,2}(?:\.\d{1,2})+\s | [a-z][.)]\s ) \s*
    )""",
    re.VERBOSE,
)
_TABLE_RULE = re.compile(r"\s*+\|?(?:\s*+:?-++:?\s*+\|)++(?:\s*+:?-++:?)?\s*+$")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_DEEPEST = 20


@dataclass
class Line:
    text: str
    prose: str  # The same, with code, quotes and URLs blanked out.


@dataclass(eq=False)
class Block:
    kind: Literal["root", "heading", "item", "paragraph", "row", "verbatim"]
    depth: int = 0  # A heading's level, or else the indentation.
    number: int | None = None
    lines: list[Line] = field(default_factory=list)  # Its own, the first without its marker.
    marker: str = ""
    children: list["Block"] = field(default_factory=list)
    cells: list[tuple[str, Line]] = field(default_factory=list)  # A row's, each with its column's title.

    def descendants(self) -> Iterator["Block"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def text(self) -> str:
        """With all that stands under it."""
        below = dedent("\n".join(block._own_text(block.marker) for block in self.descendants()))
        return f"{self._own_text('').strip()}\n{below}".strip()

    def _own_text(self, marker: str) -> str:
        if self.cells:
            return "\n".join(f"{title}: {cell.text}" for title, cell in self.cells if cell.text)
        return marker + "\n".join(line.text for line in self.lines)


def outline(text: str, starts_anew: Callable[[Block, Line], bool]) -> Block:
    """`starts_anew` says whether a line that directly follows a block is a paragraph of its own."""
    text = text.replace("\r\n", "\n").replace("\u3000", "  ").expandtabs(4)
    lines = [Line(*pair) for pair in zip(text.split("\n"), prose_only(text).split("\n"), strict=True)]
    path = [root := Block("root")]
    after_gap = True
    titles: list[str] = []
    for line, following in zip(lines, [*lines[1:], Line("", "")], strict=True):
        if "|" not in line.text:
            titles = []
        if not line.text.strip():
            after_gap = True
            continue
        if "|" in line.prose and _TABLE_RULE.match(following.prose):
            titles = [cell.text.strip("* ") for cell in _cells(line)]
        elif _RULE.match(line.prose):
            del path[1:]
        elif not _TABLE_RULE.match(line.prose):
            block, last = _block_of(line, titles), path[-1]
            runs_on = block.kind == "paragraph" and last.kind in ("item", "paragraph") and not last.children
            if runs_on and not after_gap and not starts_anew(last, line):
                last.lines.append(line)
            else:
                while not _stands_under(block, path[-1]):
                    path.pop()
                path[-1].children.append(block)
                if block.kind not in ("row", "verbatim") and len(path) < _DEEPEST:
                    path.append(block)
        after_gap = False
    return root


def _block_of(line: Line, titles: list[str]) -> Block:
    indent = len(line.text) - len(line.text.lstrip())
    if not line.prose.strip():
        return Block("verbatim", indent, lines=[line])
    if titles:
        return Block("row", indent, cells=list(zip(titles, _cells(line), strict=False)))
    if heading := _HEADING.match(line.prose):
        return _marked(
            "heading", len(heading[1]), line, heading.end(), _ITEM.match(line.prose, heading.end())
        )
    if (item := _ITEM.match(line.text)) and line.prose[indent] != " ":
        return _marked("item", indent, line, item.start("bold") if item["bold"] else item.end(), item)
    return Block("paragraph", indent, lines=[line])


def _marked(
    kind: Literal["heading", "item"], depth: int, line: Line, start: int, item: re.Match[str] | None
) -> Block:
    number = int(item["number"]) if item and item["number"] else None
    return Block(kind, depth, number, [Line(line.text[start:], line.prose[start:])], line.text[:start])


def _stands_under(block: Block, parent: Block) -> bool:
    if parent.kind == "root":
        return True
    if block.kind == "heading":
        return parent.kind == "heading" and parent.depth < block.depth
    if parent.kind == "heading" or block.kind == "verbatim" or block.depth > parent.depth:
        return True
    if block.depth < parent.depth or block.kind == "paragraph":
        return False
    # Level with it: a list or table belongs to the paragraph that leads up to it, and bullets to a number.
    return parent.kind == "paragraph" or (
        block.kind == "item" and _is_bullet(block) and not _is_bullet(parent)
    )


def _is_bullet(item: Block) -> bool:
    return item.marker.strip()[:1] in tuple("-*+•·▪●◦–")


def _cells(line: Line) -> list[Line]:
    edges = [-1, *(edge.start() for edge in _CELL_EDGE.finditer(line.prose)), len(line.text)]
    cells = []
    for left, right in pairwise(edges):
        text = line.text[left + 1 : right]
        start = left + 1 + len(text) - len(text.lstrip())
        cells.append(Line(text.strip(), line.prose[start : start + len(text.strip())]))
    return cells[line.text.lstrip().startswith("|") :]
