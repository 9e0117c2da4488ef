"""What happens in a chat, other than that somebody writes."""

from msgspec import Struct

from agw_actors.domain.messages import Chat, Person


class Click(Struct, frozen=True):
    """Somebody pressed one of AGW's buttons."""

    id: str
    chat: Chat
    person: Person
    action: str


class Recall(Struct, frozen=True):
    """A message was taken back."""

    chat: Chat
    message_id: str


class Joined(Struct, frozen=True):
    """The bot was added to a group."""

    chat: Chat
    at: float  # By the platform's clock. A repeat has the same.
    name: str = ""
    hears_only_mentions: bool = False


class Left(Struct, frozen=True):
    """The bot was removed from a group, or the group was dissolved."""

    chat: Chat
    at: float


class PeopleLeft(Struct, frozen=True):
    """They left a group, or were removed from it."""

    chat: Chat
    person_ids: tuple[str, ...]
    at: float


class Renamed(Struct, frozen=True):
    chat: Chat
    name: str


Happening = Click | Recall | Joined | Left | PeopleLeft | Renamed
