"""What is said: as it arrives, as the transcript keeps it, and as it is posted."""

from typing import Literal

from msgspec import Struct

from agw_actors.domain.language import Language
from agw_actors.domain.listings import Listing
from agw_actors.domain.stream import Tool

Role = Literal["user", "agent", "system"]
Routed = Literal["mention", "quote", "topic", "master"]  # What chose the agents that a message woke.


class Chat(Struct, frozen=True):
    """A place on a chat platform."""

    channel: str
    chat_id: str
    is_group: bool = True
    topic_id: str | None = None
    topic_root: str | None = None  # The platform's id of the message that the topic hangs from.


class Person(Struct, frozen=True):
    id: str
    name: str  # In an `Inbound` it is empty if the platform sends only ids.

    @property
    def label(self) -> str:
        return self.name or f"user-{self.id.rpartition('_')[2][-6:]}"


class Attachment(Struct, frozen=True):
    id: str  # The SHA-256 of its bytes.
    name: str
    media_type: str
    size: int


class RemoteFile(Struct, frozen=True):
    """An attachment that is still on the platform."""

    message_id: str
    key: str
    name: str  # Empty if the platform gives none, as for a pasted image.
    kind: Literal["image", "file", "audio"]


class Inbound(Struct, frozen=True, kw_only=True):
    """A person's message, parsed once at the edge."""

    id: str  # The platform's or client's id for it. A repeat has the same one.
    where: Chat | str  # A chat, or for the web a room's id.
    sender: Person
    text: str  # Markdown, less the bot's own mention.
    written_at: float | None = None  # By this machine's clock.
    fingerprint: str | None = None  # The same if the platform replays it under a new id.
    is_click: bool = False  # A button stood for this command, so there is no message to reply to.
    is_scheduled: bool = False  # It was written earlier, so it follows on from nothing in the room.
    mentions_bot: bool = False
    mentioned_people: tuple[str, ...] = ()  # Platform mentions, each written "@name" in the text.
    handles: tuple[str, ...] = ()  # Typed `@names` that may be people's, unless an agent is meant.
    introduces: tuple[Person, ...] = ()  # People whose names it tells.
    quoted_id: str | None = None
    is_forward: bool = False  # Its content is other messages, which have to be fetched.
    citation: str = ""  # What it quotes, forwards or shares, as a block quote.
    files: tuple[Attachment, ...] = ()
    remote_files: tuple[RemoteFile, ...] = ()
    has_attachments: bool = False  # Of a kind that AGW does not read, such as a sticker.
    cancelled_for: tuple[str, ...] = ()  # Agents that were stopped while it was being prepared.

    @property
    def in_private(self) -> bool:
        return isinstance(self.where, Chat) and not self.where.is_group

    @property
    def content(self) -> str:
        return "\n\n".join(filter(None, (self.citation, self.text)))

    def age(self, now: float) -> float:
        return now - (self.written_at or now)


class Needs(Struct, frozen=True):
    """What a channel has to fetch for a message."""

    files: tuple[RemoteFile, ...] = ()
    messages: tuple[str, ...] = ()
    sender_name: bool = False
    chat_name: bool = False

    def __bool__(self) -> bool:
        return self != Needs()


class Preparing(Struct, frozen=True, kw_only=True):
    """A message that is acknowledged but not yet routed: it waits for its needs, or for an earlier one's."""

    id: str
    room_id: str
    task_id: str | None  # The task that its sender was following when it came.
    chat: Chat
    inbound: Inbound
    needs: Needs
    received_at: float
    seconds: float  # How long its channel may take to fetch them.
    problems: tuple[str, ...] = ()

    @property
    def is_ready(self) -> bool:
        return not self.needs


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
    routed: Routed | None = None
    ignored: str | None = None  # Why it woke nobody.
    changes: Listing | None = None


class Button(Struct, frozen=True):
    label: str
    action: str  # It comes back in the click.
    style: Literal["default", "primary", "danger"] = "default"


class Post(Struct, frozen=True, kw_only=True):
    """One message on the platform. Its text is Markdown, and must stay text: no mentions, no buttons."""

    key: str  # At most 40 characters, and the same on every retry.
    chat: Chat
    author: str | None  # None when AGW itself speaks.
    text: str
    reply_to: str | None = None  # The platform's id of the message that asked.
    mentions: Person | None = None  # Somebody to notify. Only AGW can ask for that, never the text.
    buttons: tuple[Button, ...] = ()
    reasoning: str = ""  # This and the steps are shown folded.
    steps: tuple[Tool, ...] = ()
    language: Language = "en"


def storable(text: str) -> str:
    """DuckDB and JSON refuse half of a surrogate pair, which browsers and models do produce."""
    return text.encode("utf-8", "replace").decode()
