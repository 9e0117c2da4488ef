"""Reads Feishu's events as people's messages."""

import json
import re
from typing import Any

import msgspec
from msgspec import Struct

from agw_actors.channels.feishu.rich_text import Node, read_rich_text
from agw_actors.domain.messages import Chat, Inbound, Person, RemoteFile, storable

_MESSAGE_EVENT = "im.message.receive_v1"
_EVERYONE = "@_all"
_FILE_KINDS = ("image", "file", "audio", "media")
_NAMES_KEPT = 10_000


class _Ids(Struct):
    open_id: str | None = None


class _Sender(Struct):
    sender_id: _Ids
    sender_type: str


class _Mention(Struct):
    key: str
    id: _Ids
    name: str | None = None


class _Message(Struct):
    message_id: str
    chat_id: str
    chat_type: str
    message_type: str
    content: str = ""
    root_id: str | None = None
    parent_id: str | None = None
    thread_id: str | None = None
    mentions: list[_Mention] | None = None

    @property
    def quoted_id(self) -> str | None:
        # Every message in a topic has the topic's root as its parent, unless it quotes another.
        if self.thread_id and self.parent_id == self.root_id:
            return None
        return self.parent_id or None


class _Event(Struct):
    sender: _Sender
    message: _Message


class _Mentions:
    """Writes out one message's mentions, and notes whom it met."""

    def __init__(self, mentions: list[_Mention], bot_id: str) -> None:
        self.bot = any(mention.id.open_id == bot_id for mention in mentions)
        self.people: dict[str, None] = {}
        self._names: dict[str, str | None] = {}  # By placeholder and by open id. None is the bot.
        for mention in mentions:
            open_id = mention.id.open_id or mention.key
            name = None if open_id == bot_id else storable(mention.name or _label(open_id))
            self._names[mention.key] = self._names[open_id] = name
        self._names |= {_EVERYONE: "all", "all": "all", bot_id: None}
        self._placeholders = {_EVERYONE, *(mention.key for mention in mentions if mention.key)}

    def write(self, key: str, shown_name: str = "") -> str:
        name = self._names.get(key, storable(shown_name) or _label(key))
        if name is None:
            self.bot = True
            return ""
        self.people[name] = None
        return f"@{name}"

    def fill_in(self, text: str) -> str:
        def replace(found: re.Match[str]) -> str:
            written = self.write(found[1])
            return written and written + found[2]

        # The longest first, since @_user_1 is how @_user_10 starts.
        keys = "|".join(map(re.escape, sorted(self._placeholders, key=len, reverse=True)))
        return re.sub(f"({keys})( ?)", replace, text)


class EventReader:
    def __init__(self, channel: str, bot_id: str) -> None:
        self._channel = channel
        self._bot_id = bot_id
        self._names: dict[str, str] = {}  # Events name the people whom they mention, but not their sender.

    def read(self, payload: bytes) -> Inbound | None:
        """Returns None for anything but a person's message. Raises if the event is malformed."""
        envelope = json.loads(payload)
        if envelope.get("header", {}).get("event_type") != _MESSAGE_EVENT:
            return None
        event = msgspec.convert(envelope.get("event"), _Event)
        message, sender_id = event.message, event.sender.sender_id.open_id
        if event.sender.sender_type != "user" or not sender_id:
            return None
        self._learn_names(message.mentions or [])
        mentions = _Mentions(message.mentions or [], self._bot_id)
        text, attachments = _read_content(message, mentions)
        files = [_remote_file(attachment, message.message_type) for attachment in attachments]
        return Inbound(
            id=message.message_id,
            where=self._chat(message),
            sender=Person(sender_id, self._names.get(sender_id) or _label(sender_id)),
            text=storable(text).strip(),
            mentions_bot=mentions.bot,
            mentioned_people=tuple(mentions.people),
            quoted_id=message.quoted_id,
            remote_files=tuple(dict.fromkeys(filter(None, files))),
            has_attachments=None in files,
        )

    def _chat(self, message: _Message) -> Chat:
        return Chat(
            self._channel,
            message.chat_id,
            is_group=message.chat_type != "p2p",
            topic_id=message.thread_id or None,
            topic_root=(message.root_id or message.message_id) if message.thread_id else None,
        )

    def _learn_names(self, mentions: list[_Mention]) -> None:
        for mention in mentions:
            if mention.id.open_id and mention.name:
                self._names[mention.id.open_id] = storable(mention.name)
        while len(self._names) > _NAMES_KEPT:
            del self._names[next(iter(self._names))]


def _read_content(message: _Message, mentions: _Mentions) -> tuple[str, list[Node]]:
    """Returns the text and the attachments. A kind that is not read is one attachment with no key."""
    if message.message_type not in ("text", "post", *_FILE_KINDS):
        return "", [{}]
    # Not msgspec, which refuses the half of a surrogate pair that a cut emoji leaves.
    content: Any = json.loads(message.content)
    if message.message_type == "text":
        return mentions.fill_in(content["text"]), []
    if message.message_type == "post":
        return read_rich_text(content, mentions.write)
    return "", [content]


def _remote_file(attachment: Node, message_type: str) -> RemoteFile | None:
    # A video has both keys, and its image is only the cover.
    if key := attachment.get("file_key"):
        name = storable(attachment.get("file_name") or "")
        return RemoteFile(storable(key), name, "audio" if message_type == "audio" else "file")
    if key := attachment.get("image_key"):
        return RemoteFile(storable(key), "", "image")
    return None


def _label(open_id: str) -> str:
    return f"user-{open_id.rpartition('_')[2][-6:]}"
