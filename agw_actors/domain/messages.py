"""What is said: as it arrives, and as the transcript keeps it."""

from typing import Literal

from msgspec import Struct

Role = Literal["user", "agent", "system"]


class Chat(Struct, frozen=True):
    """A place on a chat platform."""

    channel: str
    chat_id: str
    is_group: bool = True
    topic_id: str | None = None
    topic_root: str | None = None  # The platform's id of the message that the topic hangs from.


class Person(Struct, frozen=True):
    id: str
    name: str


class Inbound(Struct, frozen=True, kw_only=True):
    """A person's message, parsed once at the edge."""

    id: str  # The platform's or client's id for it. A repeat has the same one.
    where: Chat | str  # A chat, or for the web a room's id.
    sender: Person
    text: str  # Markdown, less the bot's own mention.
    mentions_bot: bool = False
    mentioned_people: tuple[str, ...] = ()  # Platform mentions, each written "@name" in the text.
    quoted_id: str | None = None
    has_attachments: bool = False


class Message(Struct, frozen=True, kw_only=True):
    id: int
    room_id: str
    role: Role
    sender: str
    content: str
    created_at: float
    sender_id: str | None = None
    request_id: int | None = None
    turn_id: int | None = None
    answers_id: int | None = None  # The message that caused the turn that wrote this one.
    heard: bool = True  # Agents are told talk, but not commands or most notices.
    ignored: str | None = None  # Why it woke nobody.


def storable(text: str) -> str:
    """DuckDB and JSON refuse half of a surrogate pair, which browsers and models do produce."""
    return text.encode("utf-8", "replace").decode()
