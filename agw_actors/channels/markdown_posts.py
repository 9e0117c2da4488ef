"""A post for a platform that takes Markdown and nothing else. An agent's words in it stay words."""

import re

from agw_actors.channels.splitting import read_blocks
from agw_actors.domain.messages import Post, storable

_BREAK = "\N{ZERO WIDTH SPACE}"
_SENT_FILE = re.compile(r"!?\[([^\[\]]{0,200})\]\(<?attach:[^()<>\n]{1,500}>?\)")
# An image would be fetched, with whatever an agent has put into its address. The tags notify, or hide text.
_ACTIVE = re.compile(r"!(?=\[)|<(?=/?(?:font|think|img)\b)", re.IGNORECASE)
_MARKS = re.compile(r"[*`\[\]<>]")


def as_markdown(post: Post) -> str:
    heading = f"**{_plain(post.author)}**\n\n" if post.author else ""
    mention = f"@{_plain(post.mentions.label)}\n\n" if post.mentions else ""
    return storable(heading + mention + (_inert(post.text).strip() or "…"))


def size_when_inert(text: str) -> int:
    """At most this many bytes."""
    return len(storable(text).encode()) + len(_BREAK.encode()) * (text.count("!") + text.count("<"))


def _plain(name: str) -> str:
    return _MARKS.sub(" ", name).strip()


def _inert(markdown: str) -> str:
    lines, tokens = read_blocks(markdown)
    fenced = {number for token in tokens if token.type == "fence" for number in range(*token.map or (0, 0))}
    written = (
        line if number in fenced else _ACTIVE.sub(rf"\g<0>{_BREAK}", _SENT_FILE.sub(r"📎 \1", line))
        for number, line in enumerate(lines)
    )
    return "".join(written).replace("<@", f"<{_BREAK}@")
