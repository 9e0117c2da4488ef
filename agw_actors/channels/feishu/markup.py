"""Markdown in which an agent's words stay words: no mentions, tags or images that fail a card."""

import re
from textwrap import dedent

import msgspec

from agw_actors.channels.splitting import read_blocks
from agw_actors.domain.messages import storable

_NOTHING_YET = "…"  # Feishu refuses empty content.
_BREAK = "\N{ZERO WIDTH SPACE}"
_MENTION = re.compile(r"<(?=[\s/]*at\b)|@(?=_all)", re.IGNORECASE)
_FENCE_END = re.compile(r" +(?:`{3,}|~{3,})\s*")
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
    written, done = [], 0
    for start, end in (token.map for token in tokens if token.type == "fence" and token.map):
        written += [*map(_escaped, lines[done:start]), _at_the_margin(lines[start:end])]
        done = end
    return without_mentions("".join([*written, *map(_escaped, lines[done:])]))


def _at_the_margin(fence: list[str]) -> str:
    """Spaces before a fence, as in a list item, can break it."""
    block = "".join(fence)
    is_closed = len(fence) > 1 and _FENCE_END.fullmatch(fence[-1]) and fence[0].startswith(fence[-1].rstrip())
    return dedent(block) if is_closed else block


def _escaped(line: str) -> str:
    return _MARKUP.sub(_escape, line)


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
