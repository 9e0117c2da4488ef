"""A bot's message on a platform that shows Markdown."""

import re
from dataclasses import dataclass, field

_HEADING = re.compile(r"\*\*(.+)\*\*\n\n")


@dataclass
class Seen:
    """As a member of its chat sees it."""

    id: str
    author: str | None = None
    texts: list[str] = field(default_factory=list)  # Every text that it has shown, oldest first.
    actions: dict[str, str] = field(default_factory=dict)
    file: tuple[str | None, bytes] | None = None  # An image has no name.
    streaming: bool = False

    @property
    def text(self):
        return self.texts[-1] if self.texts else ""

    @property
    def buttons(self):
        return tuple(self.actions)

    @property
    def mentions(self):
        return frozenset(re.findall(r"<@(\w+)>", self.text))

    def show(self, markdown):
        heading = _HEADING.match(markdown)
        self.author = heading and heading[1]
        self.texts.append(markdown[heading.end() :] if heading else markdown)
        return self
