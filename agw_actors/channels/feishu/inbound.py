"""Reads Feishu's events as people's messages, and as the other things that happen in a chat."""

import json
import time
from collections.abc import Callable
from hashlib import blake2b
from typing import Any

import msgspec
from msgspec import Struct

from agw_actors.channels.feishu import needs
from agw_actors.channels.feishu.cards import ButtonValue
from agw_actors.channels.feishu.content import FORWARD, Mentions, read_content
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.domain.citations import Cited, block_quote
from agw_actors.domain.happenings import Click, Happening, Joined, Left, PeopleLeft, Recall, Renamed
from agw_actors.domain.messages import Chat, Inbound, Person, storable

_LONGEST_SHARED = 30_000


class _Ids(Struct):
    open_id: str | None = None


class _Sender(Struct):
    sender_id: _Ids
    sender_type: str


class _Mention(Struct):
    key: str
    id: _Ids
    name: str | None = None

    @property
    def person(self) -> Person:
        return Person(self.id.open_id or self.key, storable(self.name or ""))


class _Message(Struct):
    message_id: str
    chat_id: str
    chat_type: str
    message_type: str
    content: str = ""
    create_time: str | None = None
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


class _MessageEvent(Struct):
    sender: _Sender
    message: _Message


class EventReader:
    def __init__(self, settings: FeishuSettings, bot_id: str, clock: Callable[[], float] = time.time) -> None:
        """`clock` tells Feishu's time."""
        self._settings = settings
        self._bot_id = bot_id
        self._clock = clock

    def read(self, payload: bytes) -> Inbound | Happening | None:
        """Returns None for what does not concern AGW. Raises if the event is malformed."""
        envelope = json.loads(payload)
        header, event = envelope.get("header", {}), envelope.get("event")
        match header.get("event_type"), event:
            case needs.MESSAGE, _:
                return self._message(msgspec.convert(event, _MessageEvent))
            case needs.CLICK, _:
                return self._click(str(header["event_id"]), event)
            case needs.RECALL, {"chat_id": str(chat_id), "message_id": str(message_id)}:
                return Recall(self._group(chat_id), message_id)
            case needs.JOINED, {"chat_id": str(chat_id)}:
                name = storable(event.get("name") or "")
                return Joined(self._group(chat_id), _seconds(header["create_time"]), name)
            case needs.REMOVED | needs.DISSOLVED, {"chat_id": str(chat_id)}:
                return Left(self._group(chat_id), _seconds(header["create_time"]))
            case needs.PEOPLE_LEFT | needs.INVITATION_WITHDRAWN, {"chat_id": str(chat_id), "users": users}:
                person_ids = tuple(str(user["user_id"]["open_id"]) for user in users)
                return PeopleLeft(self._group(chat_id), person_ids, _seconds(header["create_time"]))
            case needs.CHANGED, {"chat_id": str(chat_id), "after_change": {"name": str(name)}}:
                return Renamed(self._group(chat_id), name)
        return None

    def _message(self, event: _MessageEvent) -> Inbound | None:
        message, sender_id = event.message, event.sender.sender_id.open_id
        if event.sender.sender_type != "user" or not sender_id:
            return None
        mentioned = [(mention.key, mention.person) for mention in message.mentions or []]
        mentions = Mentions(mentioned, self._bot_id)
        content = read_content(message.message_id, message.message_type, message.content, mentions)
        shared = [Cited(message.message_type, content.text)] if content.text and not content.is_typed else []
        is_for_all = self._settings.answers_mention_all and "all" in mentions.people
        age = self._clock() - _seconds(message.create_time) if message.create_time else 0
        return Inbound(
            id=message.message_id,
            where=self._chat(message),
            sender=Person(sender_id, ""),
            text=content.text if content.is_typed else "",
            written_at=time.time() - age,
            fingerprint=_fingerprint(sender_id, message),
            mentions_bot=mentions.bot or is_for_all,
            mentioned_people=tuple(mentions.people),
            introduces=tuple(person for _, person in mentioned if person.id != self._bot_id),
            quoted_id=message.quoted_id,
            is_forward=message.message_type == FORWARD,
            citation=block_quote(shared, _LONGEST_SHARED),
            remote_files=content.files,
            has_attachments=content.is_unreadable,
        )

    def _click(self, event_id: str, event: Any) -> Click:
        # The chat is Feishu's word and not the button's, since a card can be forwarded.
        value = msgspec.convert(event["action"].get("value") or {}, ButtonValue)
        chat_id, person_id = str(event["context"]["open_chat_id"]), str(event["operator"]["open_id"])
        chat = Chat(self._settings.name, chat_id, value.is_group, value.topic_id, value.topic_root)
        return Click(event_id, chat, Person(person_id, ""), storable(value.action))

    def _group(self, chat_id: str) -> Chat:
        return Chat(self._settings.name, chat_id)

    def _chat(self, message: _Message) -> Chat:
        return Chat(
            self._settings.name,
            message.chat_id,
            is_group=message.chat_type != "p2p",
            topic_id=message.thread_id or None,
            topic_root=(message.root_id or message.message_id) if message.thread_id else None,
        )


def _fingerprint(sender_id: str, message: _Message) -> str | None:
    """Only texts have been seen to be replayed, and forwards, say, all have the same content."""
    if message.message_type != "text" or not message.create_time:
        return None
    same = "\n".join((sender_id, message.chat_id, message.create_time, storable(message.content)))
    return blake2b(same.encode(), digest_size=12).hexdigest()


def _seconds(milliseconds: str) -> float:
    return int(milliseconds) / 1000
