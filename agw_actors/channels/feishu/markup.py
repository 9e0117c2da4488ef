"""Markdown in which an agent's words stay words: no mentions, tags or images that fail a card."""

import re

import msgspec

from agw_actors.channels.splitting import read_blocks
from agw_actors.domain.messages import storable

_NOTHING_YET = "…"  # Feishu refuses empty content.
_BREAK = "\N{ZERO WIDTH SPACE}"
_MENTION = re.compile(r"<(?=[\s/]*at\b)|@(?=_all)", re.IGNORECASE)
_MARKUP = re.compile(
    r"""
      (?P<kept> (?<![`\\]) (?P<ticks>`++) .+? (?<!`) (?P=ticks) (?!`) | <br\ ?/?> | <https?://[^\s<>]+> )
    | !? \[ (?P<sent>[^\[\]<]{0,200}) \] \( <?attach: [^()<>\n]{1,500} >? \)
    | (?P<tag> < (?=/?[a-z]) )
    | (?P<image> (?<!!) !\[ (?=[^\[\]]*\]\() )
    | ! (?=\[)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def card_text(markdown: str) -> str:
    """Outside code, tags show as typed and images become links: one without an uploaded key fails a card."""
    if not markdown.strip():
        return _NOTHING_YET
    lines, tokens = read_blocks(storable(markdown))
    fenced = {number for t in tokens if t.type == "fence" and t.map for number in range(*t.map)}
    escaped = (line if number in fenced else _MARKUP.sub(_escape, line) for number, line in enumerate(lines))
    return without_mentions("".join(escaped))


def _escape(markup: re.Match[str]) -> str:
    if markup["kept"]:
        return markup[0]
    if markup["sent"] is not None:  # The file follows in a message of its own, and the link leads nowhere.
        return f"📎 {markup['sent']}"
    if markup["tag"]:
        return "&#60;"
    return "[🖼 " if markup["image"] else f"!{_BREAK}"


def without_mentions(text: str) -> str:
    """Applies to code as well, invisibly, since Feishu may not agree on where code ends."""
    return _MENTION.sub(rf"\g<0>{_BREAK}", text)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def size_in_request(text: str) -> int:
    """At most this many bytes, once escaped and put in JSON inside a JSON string."""
    encoded = len(to_json(to_json(storable(text))).encode()) - len(to_json(to_json("")))
    return encoded + 4 * sum(map(text.count, "<!@"))
