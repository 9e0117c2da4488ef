"""Reads a message's content as Markdown, whether it came in an event or was fetched."""

import json
import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from agw_actors.channels.feishu.rich_text import Node, read_rich_text
from agw_actors.domain.messages import Person, RemoteFile, storable

EVERYONE = "@_all"
FORWARD = "merge_forward"

_FILE_KINDS = ("image", "file", "audio", "media")
_SHARED_FIELDS = {
    "location": ("name", "latitude", "longitude"),
    "vote": ("topic", "options"),
    "video_chat": ("topic",),
    **dict.fromkeys(("share_calendar_event", "calendar", "general_calendar"), ("summary",)),
}


class Content(Struct, frozen=True):
    text: str = ""
    files: tuple[RemoteFile, ...] = ()
    is_typed: bool = True  # If not, it was shared, and its words are no orders.
    is_unreadable: bool = False  # In whole or in part.


class Mentions:
    """Writes out one message's mentions, and notes whom it met."""

    def __init__(self, mentioned: Iterable[tuple[str, Person]], bot_id: str) -> None:
        """Each person comes with their placeholder."""
        self.bot = False
        self.people: dict[str, None] = {}
        self._names: dict[str, str | None] = {EVERYONE: "all", "all": "all", bot_id: None}
        self._placeholders = {EVERYONE}
        for key, person in mentioned:
            self.bot |= person.id == bot_id
            self._names[key] = self._names[person.id] = None if person.id == bot_id else person.name
            self._placeholders.add(key)

    def write(self, key: str, shown_name: str = "") -> str:
        name = self._names.get(key, storable(shown_name))
        if name is None:
            self.bot = True
            return ""
        name = name or Person(key, "").label
        self.people[name] = None
        return f"@{name}"

    def fill_in(self, text: str) -> str:
        def replace(found: re.Match[str]) -> str:
            written = self.write(found[1])
            return written and written + found[2]

        # The longest first, since @_user_1 is how @_user_10 starts.
        keys = "|".join(map(re.escape, sorted(filter(None, self._placeholders), key=len, reverse=True)))
        return re.sub(f"({keys})( ?)", replace, text)


def read_content(message_id: str, kind: str, source: str, mentions: Mentions) -> Content:
    if kind == FORWARD:
        return Content()
    if kind not in ("text", "post", "interactive", "todo", *_FILE_KINDS, *_SHARED_FIELDS):
        return Content(is_unreadable=True)
    # Not msgspec, which refuses the half of a surrogate pair that a cut emoji leaves.
    content: Any = json.loads(source)
    if kind not in ("text", "post", *_FILE_KINDS):
        text = storable(_shared_text(kind, content, mentions)).strip()
        return Content(text, is_typed=False, is_unreadable=not text)
    text, nodes = "", [content]
    if kind == "text":
        text, nodes = mentions.fill_in(content["text"]), []
    elif kind == "post":
        text, nodes = read_rich_text(content, mentions.write)
    files = [_remote_file(message_id, node, kind) for node in nodes]
    return Content(
        storable(text).strip(), tuple(dict.fromkeys(filter(None, files))), is_unreadable=None in files
    )


def _shared_text(kind: str, content: Node, mentions: Mentions) -> str:
    if kind == "todo":
        return read_rich_text(content.get("summary") or {}, mentions.write)[0]
    if kind == "interactive":  # It comes as a post's rows. Its images cannot be downloaded.
        rows = [row for row in content.get("elements") or [] if isinstance(row, list)]
        rows = [[node for node in row if node.get("tag") != "img"] for row in rows]
        return read_rich_text({"title": content.get("title"), "content": rows}, mentions.write)[0]
    values = (content.get(field) or "" for field in _SHARED_FIELDS[kind])
    return ", ".join(" / ".join(v) if isinstance(v, list) else str(v) for v in values if v)


def _remote_file(message_id: str, node: Node, kind: str) -> RemoteFile | None:
    # A video has both keys, and its image is only the cover.
    if key := node.get("file_key"):
        name = storable(node.get("file_name") or "")
        return RemoteFile(message_id, storable(key), name, "audio" if kind == "audio" else "file")
    if key := node.get("image_key"):
        return RemoteFile(message_id, storable(key), "", "image")
    return None
