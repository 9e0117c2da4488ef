"""A post as Feishu takes it: a card or plain text in which an agent's words stay words."""

import re
from typing import Any

import msgspec

from agw_actors.channels.splitting import Splitter, read_blocks
from agw_actors.domain.messages import Post, storable

TEXT_ELEMENT = "text"

_NOTHING_YET = "…"  # Feishu refuses empty content.
_BREAK = "\N{ZERO WIDTH SPACE}"
_MENTION = re.compile(r"<(?=[\s/]*at\b)|@(?=_all)", re.IGNORECASE)
_MARKUP = re.compile(
    r"""
      (?P<kept> (?<![`\\]) (?P<ticks>`++) .+? (?<!`) (?P=ticks) (?!`) | <br\ ?/?> | <https?://[^\s<>]+> )
    | (?P<tag> < (?=/?[a-z]) )
    | (?P<image> (?<!!) !\[ (?=[^\[\]]*\]\() )
    | ! (?=\[)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def card(post: Post, *, streaming: bool = False) -> str:
    mention = f"<at id={post.mentions.id}></at> " if post.mentions else ""
    text = {"tag": "markdown", "element_id": TEXT_ELEMENT, "content": mention + card_text(post.text)}
    fields: dict[str, Any] = {
        "schema": "2.0",
        "config": {"streaming_mode": streaming, "update_multi": True},  # Or an edit shows to nobody.
        "body": {"elements": [text]},
    }
    if post.author:
        fields["header"] = {"title": {"tag": "plain_text", "content": post.author}, "template": "blue"}
    return _json(fields)


def card_reference(card_id: str) -> str:
    return _json({"type": "card", "data": {"card_id": card_id}})


def plain_text(post: Post) -> str:
    text = f"{post.author}:\n{post.text}" if post.author else post.text
    return _json({"text": _without_mentions(storable(text)) or _NOTHING_YET})


def card_text(markdown: str) -> str:
    """Outside code, tags show as typed and images become links: one without an uploaded key fails a card."""
    if not markdown.strip():
        return _NOTHING_YET
    lines, tokens = read_blocks(storable(markdown))
    fenced = {number for t in tokens if t.type == "fence" and t.map for number in range(*t.map)}
    escaped = (line if number in fenced else _MARKUP.sub(_escape, line) for number, line in enumerate(lines))
    return _without_mentions("".join(escaped))


def _escape(markup: re.Match[str]) -> str:
    if markup["kept"]:
        return markup[0]
    if markup["tag"]:
        return "&#60;"
    return "[🖼 " if markup["image"] else f"!{_BREAK}"


def _without_mentions(text: str) -> str:
    """Applies to code as well, invisibly, since Feishu may not agree on where code ends."""
    return _MENTION.sub(rf"\g<0>{_BREAK}", text)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _size_in_request(text: str) -> int:
    """At most this many bytes, once escaped and put in JSON inside a JSON string."""
    encoded = len(_json(_json(storable(text))).encode()) - len(_json(_json("")))
    return encoded + 4 * sum(map(text.count, "<!@"))


# A card holds 30 KB, and its markup grows on the server. Four tables have been seen to fail.
SPLITTER = Splitter(limit=24_000, size=_size_in_request, max_tables=3)
