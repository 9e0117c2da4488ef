"""A post as plain text with entities. Telegram parses no markup, so an agent's words stay words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from agw_actors.channels.folds import fold_of
from agw_actors.channels.splitting import Splitter, utf16_units
from agw_actors.domain.messages import Post, storable

_LONGEST_MESSAGE = 4_096
_FOLD_UNITS = 300
_NOTHING_YET = "…"  # Telegram refuses an empty message.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.disable("reference")  # Or a list of sources that nothing refers to would vanish.
_STYLES = {"strong": "bold", "em": "italic", "s": "strikethrough", "heading": "bold", "th": "bold"}
_LINKABLE = ("http://", "https://")
# Telegram finds `@name` in any text but code, and notifies whoever has that name.
_HANDLE = re.compile(r"(?<!\w)(?<!/)@(?=[A-Za-z0-9_]{2})")
_BREAK = "\N{ZERO WIDTH SPACE}"


def _units_when_written(markdown: str) -> int:
    return utf16_units(markdown) + markdown.count("@") + 2 * markdown.count("|") + 3 * markdown.count("\t")


# The rest of a message is for its author, a mention and the fold.
SPLITTER = Splitter(limit=3_400, size=_units_when_written, max_tables=1_000)


class Written:
    def __init__(self) -> None:
        self.text = ""
        self.entities: list[dict[str, Any]] = []
        self._units = 0

    def add(self, words: str) -> None:
        self._add_as_it_is(_HANDLE.sub(f"@{_BREAK}", words))

    def add_code(self, code: str, kind: str, **fields: str) -> None:
        with self.marked(kind, **fields):
            self._add_as_it_is(code)

    def start_line(self, *, gap: bool = False) -> None:
        if self.text:
            self._add_as_it_is("\n" * (1 + gap - len(self.text[-2:]) + len(self.text[-2:].rstrip("\n"))))

    @contextmanager
    def marked(self, kind: str, **fields: str) -> Iterator[None]:
        start = self._units
        yield
        if self._units > start:
            self.entities.append({"type": kind, "offset": start, "length": self._units - start, **fields})

    def _add_as_it_is(self, text: str) -> None:
        self.text += storable(text)
        self._units += utf16_units(text)


def written(post: Post) -> Written:
    message = _heading_of(post)
    if fold := fold_of(post, _FOLD_UNITS, utf16_units):
        with message.marked("expandable_blockquote"):
            message.add(f"{fold.title}\n{fold.content}")
        message.start_line()
    if post.mentions:
        with message.marked("text_link", url=f"tg://user?id={post.mentions.id}"):
            message.add(post.mentions.label)
        message.start_line()
    before = message.text
    try:
        _write_blocks(message, SyntaxTreeNode(_MARKDOWN.parse(post.text)))
    except RecursionError:
        return as_typed(post)
    if not message.text[len(before) :].strip():
        message.add(_NOTHING_YET)
    # Lists can come out longer than their Markdown.
    return message if utf16_units(message.text) <= _LONGEST_MESSAGE else as_typed(post)


def as_typed(post: Post) -> Written:
    message = _heading_of(post)
    message.add(post.text.strip() or _NOTHING_YET)
    return message


def _heading_of(post: Post) -> Written:
    message = Written()
    with message.marked("bold"):
        message.add(post.author or "")
    message.start_line()
    return message


def _write_blocks(message: Written, parent: SyntaxTreeNode, indent: str = "") -> None:
    for number, block in enumerate(parent.children):
        if number:
            message.start_line(gap=parent.type != "list_item")
        match block.type:
            case "fence" | "code_block":
                message.add_code(
                    block.content.rstrip("\n"), "pre", language=block.info.strip().partition(" ")[0]
                )
            case "bullet_list" | "ordered_list":
                _write_list(message, block, indent)
            case "table":
                _write_table(message, block)
            case "blockquote" if block.level == 0:  # Telegram's quotes do not nest.
                with message.marked("blockquote"):
                    _write_blocks(message, block)
            case "blockquote":
                _write_blocks(message, block, indent)
            case "hr":
                message.add("———")
            case _:
                _write_inline(message, block)


def _write_list(message: Written, items: SyntaxTreeNode, indent: str) -> None:
    for number, item in enumerate(items.children):
        if number or indent:
            message.start_line()
        is_numbered = items.type == "ordered_list"
        message.add(indent + (f"{int(items.attrs.get('start', 1)) + number}. " if is_numbered else "• "))
        _write_blocks(message, item, f"{indent}  ")


def _write_table(message: Written, table: SyntaxTreeNode) -> None:
    """Columns would not line up on a phone."""
    for number, row in enumerate(row for part in table.children for row in part.children):
        if number:
            message.start_line()
        for column, cell in enumerate(row.children):
            message.add(" │ " if column else "")
            _write_inline(message, cell)


def _write_inline(message: Written, node: SyntaxTreeNode) -> None:
    def write_children() -> None:
        for child in node.children:
            _write_inline(message, child)

    match node.type:
        case "text":
            message.add(node.content)
        case "softbreak" | "hardbreak":
            message.add("\n")
        case "code_inline":
            message.add_code(node.content, "code")
        case "link" | "image":
            address = str(node.attrs.get("href") or node.attrs.get("src"))
            # A file follows in a message of its own.
            message.add("📎 " if address.startswith("attach:") else "🖼 " * (node.type == "image"))
            if address.lower().startswith(_LINKABLE):
                with message.marked("text_link", url=address):
                    message.add("" if node.children else address)
                    write_children()
            else:
                write_children()
        case styled if styled in _STYLES:
            with message.marked(_STYLES[styled]):
                write_children()
        case _:
            write_children()
