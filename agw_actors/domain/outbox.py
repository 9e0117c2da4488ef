"""What is on its way to a chat, and what has arrived."""

from msgspec import Struct

from agw_actors.domain.messages import Attachment, Post
from agw_actors.domain.rooms import room_id_of


class Delivery(Struct, frozen=True, kw_only=True):
    """A post that is owed to a chat. It is removed once all its pieces are sent."""

    id: int
    post: Post
    created_at: float
    files: tuple[Attachment, ...] = ()
    room_id: str | None = None
    message_id: int | None = None
    turn_id: int | None = None  # If that turn has a draft, this finishes it.
    agent: str | None = None  # Whose answer it is.
    closes_draft: bool = False  # There is no answer: the text is a note to put under the draft.
    amends: str | None = None  # The key of an earlier post, whose buttons give way to `note`.
    note: str | None = None
    pieces_sent: int = 0


class Draft(Struct, frozen=True, kw_only=True):
    """A post that grows while its turn runs."""

    id: str
    turn_id: int
    post: Post
    streams: bool = True  # If not, it only gathers the turn's steps for the answer.
    begun_at: float | None = None
    handle: str | None = None  # The channel's own name for it.
    shown_as: str | None = None  # The platform's message id.

    @staticmethod
    def id_of(turn_id: int, post: Post) -> str:
        return f"{turn_id}/{room_id_of(post.chat)}"


class LivePost(Struct, frozen=True, kw_only=True):
    """The one message in a chat that shows a task's board, and is edited to stay current."""

    id: str
    room_id: str
    post: Post
    shown_as: str | None = None
    is_current: bool = False
    is_thrifty: bool = False  # Its channel saves calls.


class Sent(Struct, frozen=True, kw_only=True):
    """Ties a platform's message id to the transcript, so that a quote of it can be understood."""

    id: str
    room_id: str
    agent: str | None
    message_id: int | None  # None for a draft.
    post_key: str | None = None
    sent_at: float


class Undelivered(Struct, frozen=True):
    """A message that a chat will never get."""

    id: str  # The post's key.
    room_id: str
    message_id: int
    channel: str
    cause: str
    failed_at: float


def is_quota_low(calls: int, monthly_quota: int) -> bool:
    """The last fifth is kept for final answers. A quota of 0 is none."""
    return 0 < 0.8 * monthly_quota <= calls


def platform_key(channel: str, platform_id: str) -> str:
    """Two bots in one group see the same ids, so the channel is part of the key."""
    return f"{channel}/{platform_id}"
