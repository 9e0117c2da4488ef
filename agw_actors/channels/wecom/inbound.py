"""Reads WeCom's callbacks as people's messages and clicks."""

import re
from typing import Any, NamedTuple

from agw_actors.channels.wecom.settings import WecomSettings
from agw_actors.domain.citations import Cited, block_quote
from agw_actors.domain.happenings import Click
from agw_actors.domain.messages import Chat, Inbound, Person, RemoteFile, storable

Body = dict[str, Any]

_LONGEST_CITATION = 10_000
_LONGEST_READABLE_ID = 24  # Unless an administrator made the bot, user ids are encrypted, and longer.


class _Content(NamedTuple):
    text: str = ""
    files: tuple[RemoteFile, ...] = ()
    is_unreadable: bool = False


def read_message(body: Body, settings: WecomSettings) -> Inbound:
    message_id, chat = str(body["msgid"]), _chat(body, settings)
    content = _content(body, message_id)
    quoted = _content(body["quote"], message_id) if body.get("quote") else _Content()
    return Inbound(
        id=message_id,
        where=chat,
        sender=_sender(body),
        text=_without_bot(content.text, settings.bot_name) if chat.is_group else content.text,
        # A group's message arrives only if it names the bot. Nobody can say `@`, so a spoken name counts too.
        mentions_bot=chat.is_group or body["msgtype"] == "voice",
        citation=block_quote([Cited("quote", quoted.text)], _LONGEST_CITATION) if quoted.text else "",
        remote_files=(*content.files, *quoted.files),
        has_attachments=content.is_unreadable,
    )


def read_click(body: Body, settings: WecomSettings) -> tuple[Click, str] | None:
    """With the id of its card."""
    event = body["event"]
    if event["eventtype"] != "template_card_event":
        return None
    pressed = event.get("template_card_event", event)
    click = Click(str(body["msgid"]), _chat(body, settings), _sender(body), storable(pressed["event_key"]))
    return click, pressed["task_id"]


def _chat(body: Body, settings: WecomSettings) -> Chat:
    # An event need not name its kind of chat, and only a group has an id.
    if body.get("chattype", "group" if body.get("chatid") else "single") == "group":
        return Chat(settings.name, str(body["chatid"]))
    return Chat(settings.name, _sender(body).id, is_group=False)


def _sender(body: Body) -> Person:
    """A bot is told no names."""
    user_id = storable(body["from"]["userid"])
    return Person(user_id, user_id if len(user_id) <= _LONGEST_READABLE_ID else "")


def _content(part: Body, message_id: str) -> _Content:
    kind = part["msgtype"]
    match kind, part.get(kind):
        case "text" | "voice", {"content": str(text)}:  # WeCom transcribes a voice note itself.
            return _Content(storable(text).strip())
        case "image" | "file" | "video", {"url": str(url), "aeskey": str(key)}:
            name = "video.mp4" if kind == "video" else ""
            return _Content(
                files=(RemoteFile(message_id, f"{key} {url}", name, "image" if kind == "image" else "file"),)
            )
        case "mixed", {"msg_item": list(items)}:
            parts = [_content(item, message_id) for item in items]
            return _Content(
                "\n".join(each.text for each in parts if each.text),
                tuple(file for each in parts for file in each.files),
                any(each.is_unreadable for each in parts),
            )
    return _Content(is_unreadable=True)


def _without_bot(text: str, bot_name: str) -> str:
    """Nothing marks the bot's mention. Failing its name, it is taken to be the first."""
    mention = f"@{re.escape(bot_name)}" if bot_name else r"(?<![A-Za-z0-9])@\S+"
    return re.sub(rf"{mention}\s?", "", text, count=1).strip()
