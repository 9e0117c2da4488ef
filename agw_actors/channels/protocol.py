"""What the core asks of a chat platform. An adapter speaks the platform's protocol and declares its
limits: the outbox, its order, pacing and retries are the core's."""

from typing import Any, ClassVar, NoReturn, Protocol, runtime_checkable

from agw_actors.channels.pacing import Pace
from agw_actors.domain.citations import Cited
from agw_actors.domain.happenings import Happening
from agw_actors.domain.messages import Chat, Inbound, Post, RemoteFile
from agw_actors.domain.stream import File
from agw_actors.domain.team import ChannelSettings, Status, Vitals


class SendError(Exception):
    """The platform refused for good. The message names the cause."""


class CannotPost(SendError):
    """Nothing else would get into this chat either, so there is no point in telling it."""


class TryAgain(SendError):
    """The same call may work later. If the platform takes a post's key, it will not post twice."""

    def __init__(self, message: str, after: float | None = None) -> None:
        super().__init__(message)
        self.after = after  # Seconds, if the platform named them.


class StayAway(TryAgain):
    """Only an operator can help, and trying again before `after` would do harm. Posts wait for that."""


class Inbox(Protocol):
    async def receive(self, inbound: Inbound) -> None:
        """Returns once the message is on disk. Only then may the platform be told that it arrived."""

    async def notice(self, happening: Happening) -> str:
        """Likewise. For a click, returns what to tell that person."""

    async def bookmarks(self) -> dict[str, str]:
        """What this account's adapters have noted so far."""

    async def bookmark(self, name: str, value: str) -> None:
        """Returns once it is on disk."""

    def report(self, status: Status) -> None:
        """Says that the connection is `connected`, `connecting` or `failed`, and why."""


class Channel(Protocol):
    settings_type: ClassVar[type[ChannelSettings]]

    def __init__(self, settings: ChannelSettings) -> None:
        """Takes a `settings_type`, with its secrets and `${VARIABLES}` filled in."""

    async def listen(self, inbox: Inbox) -> NoReturn:
        """Keeps one connection open, reconnecting without end. Cancelling this closes it."""

    def vitals(self) -> Vitals:
        """Makes no call."""

    def pace_for(self, chat: Chat) -> Pace:
        """A new one, for that chat's posts and edits."""

    def split(self, text: str) -> list[str]:
        """Cuts text into pieces that each fit one post. The same text gives the same pieces."""

    async def send(self, post: Post) -> str:
        """Returns the platform's id of the new message. A direct chat may be given by its person's id."""

    async def download(self, remote: RemoteFile) -> File:
        """Gives it a fitting name if it has none. Raises like `send`."""

    async def send_file(self, post: Post, file: File) -> str:
        """Like `send`, with the file in place of the post's text."""


@runtime_checkable
class LooksUp(Protocol):
    """For a platform whose messages come with ids in place of names and quotes. Each raises like `send`."""

    async def read(self, message_id: str) -> list[Cited]:
        """That message, or if it is a forward, those that it holds."""

    async def sender_name(self, inbound: Inbound) -> str: ...

    async def chat_name(self, chat: Chat) -> str: ...


@runtime_checkable
class Examines(Protocol):
    async def examine(self) -> list[str]:
        """For `agw doctor`: each thing that the bot lacks on its platform, with its fix."""


class Scanner(Protocol):
    """The person who sets a bot up with their phone."""

    def show_code(self, url: str, seconds: int) -> None:
        """Takes the address to scan, and how long it lasts."""

    async def ask_number(self) -> str:
        """The one that their phone shows after the scan."""


@runtime_checkable
class Registers(Protocol):
    """For a type whose bot is set up by scanning a QR code."""

    @staticmethod
    async def register(planned: ChannelSettings, scanner: Scanner) -> dict[str, Any]:
        """Returns the new settings."""


@runtime_checkable
class Inherits(Protocol):
    """For a platform that sends nothing twice. The core makes a new adapter when the ledger was away."""

    def inherit(self, predecessor: Channel) -> None:
        """Takes over the messages that one has received and not yet handed over."""


@runtime_checkable
class Edits(Protocol):
    async def edit(self, message_id: str, post: Post) -> None:
        """Replaces what a `send` shows. That gives a live board, and without `Streams`, drafts."""


@runtime_checkable
class Streams(Protocol):
    """A draft is a post that grows while its turn runs.

    The core stores the handle from `create_draft` before it shows the draft, so that another process
    can finish it after a crash. If a draft fails, the answer is sent as an ordinary post.
    """

    draft_seconds: float  # How long the platform lets a draft stream.

    async def create_draft(self, post: Post) -> str:
        """Prepares a draft that nobody sees yet, and returns its handle."""

    async def show_draft(self, handle: str, post: Post) -> str:
        """Puts it in the chat, once however often this is called. Returns the platform's message id."""

    async def update_draft(self, handle: str, post: Post) -> None:
        """Shows the whole text so far."""

    async def freeze_draft(self, handle: str) -> None:
        """Ends the streaming, and leaves the text. If updates can then not show, they raise."""

    async def finish_draft(self, handle: str, post: Post) -> None:
        """Shows the final text and ends the streaming. May be repeated."""


@runtime_checkable
class Previews(Protocol):
    """A preview shows a growing answer, but is no message: it fades, or gives way to the next post.

    A chat shows one at a time. Other turns, and chats that have none, get drafts.
    """

    preview_seconds: float  # How soon it must be shown again, to stay.

    def has_previews(self, chat: Chat) -> bool: ...

    async def preview(self, post: Post) -> None:
        """Shows the whole text so far."""
