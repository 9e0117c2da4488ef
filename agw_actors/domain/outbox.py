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
    pieces_sent: int = 0


class Draft(Struct, frozen=True, kw_only=True):
    """A post that grows while its turn runs."""

    id: str
    turn_id: int
    post: Post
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


class Sent(Struct, frozen=True, kw_only=True):
    """Ties a platform's message id to the transcript, so that a quote of it can be understood."""

    id: str
    room_id: str
    agent: str | None
    message_id: int | None  # None for a draft.
    sent_at: float


def platform_key(channel: str, platform_id: str) -> str:
    """Two bots in one group see the same ids, so the channel is part of the key."""
    return f"{channel}/{platform_id}"
