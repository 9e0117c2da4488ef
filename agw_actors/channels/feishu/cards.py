"""A post as Feishu takes it: a card, or failing that, plain text."""

from typing import Any

import msgspec
from msgspec import Struct

from agw_actors.channels.feishu.markup import card_text, size_in_request, to_json, without_mentions
from agw_actors.channels.folds import fold_of
from agw_actors.channels.splitting import Splitter
from agw_actors.domain.messages import Button, Chat, Post, storable

TEXT_ELEMENT = "text"
# A card holds 30 KB, with its fold and buttons, and its markup grows on the server.
# Four tables have been seen to fail.
SPLITTER = Splitter(limit=22_000, size=size_in_request, max_tables=3)

_FOLD_BYTES = 3_000
_SUMMARY_CHARACTERS = 50

Element = dict[str, Any]


class ButtonValue(Struct, omit_defaults=True):
    """A click names the chat, but not its kind or the topic."""

    action: str = ""
    is_group: bool = True
    topic_id: str | None = None
    topic_root: str | None = None


def card(post: Post, *, streaming: bool = False) -> str:
    mention = f"<at id={post.mentions.id}></at> " if post.mentions else ""
    text = {"tag": "markdown", "element_id": TEXT_ELEMENT, "content": mention + card_text(post.text)}
    config: Element = {"streaming_mode": streaming, "update_multi": True}  # Or an edit shows to nobody.
    if not streaming and (gist := " ".join(post.text[: 4 * _SUMMARY_CHARACTERS].split())):
        config["summary"] = {"content": _words(gist[:_SUMMARY_CHARACTERS])}  # For the list of chats.
    fields = {"schema": "2.0", "config": config, "body": {"elements": [*_fold(post), text, *_buttons(post)]}}
    if post.author:
        fields["header"] = {"title": _plain(post.author), "template": "blue"}
    return to_json(fields)


def card_reference(card_id: str) -> str:
    return to_json({"type": "card", "data": {"card_id": card_id}})


def plain_text(post: Post) -> str:
    mention = f'<at user_id="{post.mentions.id}"></at> ' if post.mentions else ""
    text = f"{post.author}:\n{post.text}" if post.author else post.text
    return to_json({"text": mention + (_words(text) or "…")})


def _fold(post: Post) -> list[Element]:
    if (fold := fold_of(post, _FOLD_BYTES, size_in_request)) is None:
        return []
    header = {
        "title": _plain(fold.title),
        "icon": {"tag": "standard_icon", "token": "down-small-ccm_outlined", "size": "16px 16px"},
        "icon_position": "follow_text",
    }
    body = {"tag": "div", "text": _plain(fold.content) | {"text_size": "notation", "text_color": "grey"}}
    return [{"tag": "collapsible_panel", "expanded": False, "header": header, "elements": [body]}]


def _buttons(post: Post) -> list[Element]:
    columns = [{"tag": "column", "width": "auto", "elements": [_button(b, post.chat)]} for b in post.buttons]
    return [{"tag": "column_set", "flex_mode": "flow", "columns": columns}] if columns else []


def _button(button: Button, chat: Chat) -> Element:
    value = msgspec.to_builtins(ButtonValue(button.action, chat.is_group, chat.topic_id, chat.topic_root))
    behaviour = {"type": "callback", "value": value}
    return {"tag": "button", "type": button.style, "text": _plain(button.label), "behaviors": [behaviour]}


def _plain(text: str) -> Element:
    return {"tag": "plain_text", "content": _words(text)}


def _words(text: str) -> str:
    return without_mentions(storable(text))
