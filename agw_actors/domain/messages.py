"""What is said: as it arrives, as the transcript keeps it, and as it is posted."""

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


class Attachment(Struct, frozen=True):
    id: str  # The SHA-256 of its bytes.
    name: str
    media_type: str
    size: int


class RemoteFile(Struct, frozen=True):
    """An attachment that is still on the platform."""

    key: str
    name: str  # Empty if the platform gives none, as for a pasted image.
    kind: Literal["image", "file", "audio"]


class Inbound(Struct, frozen=True, kw_only=True):
    """A person's message, parsed once at the edge."""

    id: str  # The platform's or client's id for it. A repeat has the same one.
    where: Chat | str  # A chat, or for the web a room's id.
    sender: Person
    text: str  # Markdown, less the bot's own mention.
    mentions_bot: bool = False
    mentioned_people: tuple[str, ...] = ()  # Platform mentions, each written "@name" in the text.
    quoted_id: str | None = None
    files: tuple[Attachment, ...] = ()
    remote_files: tuple[RemoteFile, ...] = ()
    has_attachments: bool = False  # Of a kind that AGW does not read, such as a sticker or a forward.

    @property
    def in_private(self) -> bool:
        return isinstance(self.where, Chat) and not self.where.is_group

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.text.encode("utf-8", "replace"))


class Preparing(Struct, frozen=True, kw_only=True):
    """A message that is acknowledged but not yet routed: it waits for its files, or for an earlier one's."""

    id: str
    chat: Chat
    inbound: Inbound
    received_at: float
    seconds: float  # How long its channel may take to fetch them.
    is_ready: bool
    problems: tuple[str, ...] = ()


class Message(Struct, frozen=True, kw_only=True):
    id: int
    room_id: str
    role: Role
    sender: str
    content: str
    created_at: float
    size: int = 0  # In characters. With it, a query can be bounded without reading any content.
    files: tuple[Attachment, ...] = ()
    sender_id: str | None = None
    request_id: int | None = None
    turn_id: int | None = None
    answers_id: int | None = None  # The message that caused the turn that wrote this one.
    heard: bool = True  # Agents are told talk, but not commands or most notices.
    ignored: str | None = None  # Why it woke nobody.


class Post(Struct, frozen=True, kw_only=True):
    """One message on the platform. Its text is Markdown, and must stay text: no mentions, no buttons."""

    key: str  # At most 40 characters, and the same on every retry.
    chat: Chat
    author: str | None  # None when AGW itself speaks.
    text: str
    reply_to: str | None = None  # The platform's id of the message that asked.
    mentions: Person | None = None  # Somebody to notify. Only AGW can ask for that, never the text.


def storable(text: str) -> str:
    """DuckDB and JSON refuse half of a surrogate pair, which browsers and models do produce."""
    return text.encode("utf-8", "replace").decode()
