"""Rooms, and each agent's session in them."""

from hashlib import blake2b
from typing import Literal

from msgspec import Struct

from agw_actors.domain.access import Asker
from agw_actors.domain.language import Language
from agw_actors.domain.messages import Chat

DEFAULT_ROOM = "default"

RoomKind = Literal["default", "chat", "topic", "task"]


class Rules(Struct, frozen=True):
    """A room's standing instructions. Once cleared they have no text, and sessions are told so."""

    text: str
    author: Asker


class Room(Struct, frozen=True, kw_only=True):
    """One transcript."""

    id: str
    name: str
    kind: RoomKind
    language: Language
    created_at: float
    chat: Chat | None = None
    quiet: bool = False  # A topic follows its chat's.
    rules: Rules | None = None
    deleted_at: float | None = None


class Binding(Struct, frozen=True, kw_only=True):
    """An agent's session in a room, and how much of the room it has been told."""

    id: str
    room_id: str
    agent: str
    session_id: str | None = None
    since_id: int = 0  # Messages up to this one came before `/new`, and are never told.
    seen_id: int = 0
    briefing_digest: str | None = None
    silent_turns: int = 0
    news: tuple[str, ...] = ()  # What its next turn is told, whatever that is about.

    @staticmethod
    def id_of(room_id: str, agent: str) -> str:
        return f"{room_id}/{agent}"

    def without_session(self) -> "Binding":
        """Its next turn opens a session, and tells it the room's history."""
        return Binding(
            id=self.id,
            room_id=self.room_id,
            agent=self.agent,
            since_id=self.since_id,
            seen_id=self.since_id,
            news=self.news,
        )


def room_id_of(chat: Chat) -> str:
    """Safe in a URL, whatever the platform's ids look like."""
    place = f"{chat.channel}\n{chat.chat_id}\n{chat.topic_id or ''}"
    return f"{'topic' if chat.topic_id else 'chat'}-{blake2b(place.encode(), digest_size=8).hexdigest()}"


def without_topic(chat: Chat) -> Chat:
    return Chat(chat.channel, chat.chat_id, chat.is_group)
