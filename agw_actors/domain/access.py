"""Who may do what, in a chat, on the page and with a token alike."""

from typing import Literal

from msgspec import Struct

from agw_actors.domain.messages import Chat, Person
from agw_actors.domain.team import Agent, ChannelSettings

Standing = Literal["owner", "member", "stranger"]

ADMIN = Person("admin", "admin")
_TOKEN = "token:"


class Asker(Struct, frozen=True):
    """Whose request it is. Work is done with the rights that this person has at that moment."""

    person: Person
    chat: Chat | None = None  # Where it was written. None is the web.
    asked_in: str | None = None  # The platform's id of the request, which answers reply to.
    member_of: Chat | None = None  # On the web: the chat whose rights they have there.
    issued_at: float | None = None  # A token's. One that is made later under its name is another.

    @property
    def home(self) -> Chat | None:
        """The chat that their rights come from. The admin and tokens have none."""
        return self.chat or self.member_of

    @property
    def is_token(self) -> bool:
        return self.home is None and is_token_id(self.person.id)

    def is_same_person(self, other: "Asker") -> bool:
        """An id means one person only within its channel."""
        channels = {asker.home.channel if asker.home else None for asker in (self, other)}
        return self.person.id == other.person.id and len(channels) == 1


class Token(Struct, frozen=True, kw_only=True):
    """A script's key. It is a member of its rooms."""

    id: str  # As a person's id, which an agent's `open_chats`, `only_chats` and `only_people` can name.
    name: str
    digest: str
    rooms: tuple[str, ...]  # With none, all.
    is_admin: bool
    created_at: float

    @staticmethod
    def id_of(name: str) -> str:
        return _TOKEN + name.lower()

    @property
    def asker(self) -> Asker:
        return Asker(Person(self.id, self.name), issued_at=self.created_at)


class Login(Struct, frozen=True, kw_only=True):
    """What `/web` gave. It begins as a link, which works once."""

    id: str  # The digest of the link's code.
    asker: Asker
    digest: str | None = None  # That of the browser's secret, once the link is used.
    expires_at: float


def is_token_id(person_id: str) -> bool:
    return person_id.startswith(_TOKEN)


def standing_of(asker: Asker, channel: ChannelSettings | None, token: Token | None) -> Standing:
    """`channel` is that of their home, and `token` theirs, if these still exist."""
    if asker.is_token:
        return "stranger" if token is None else "owner" if token.is_admin else "member"
    if asker.home is None:
        return "owner"
    if channel is None:
        return "stranger"
    if asker.person.id in channel.owners:
        return "owner"
    return "member" if asker.home.chat_id in channel.allowed_chats else "stranger"


def may_enter(
    asker: Asker, standing: Standing, token: Token | None, *, room_id: str, place: Chat | None, is_task: bool
) -> bool:
    """`place` is the room's chat, or the one that a task was made in."""
    if standing == "stranger":
        return False
    if asker.home is None:
        return not (token and token.rooms) or room_id in token.rooms
    return is_same_chat(place, asker.home) or (is_task and standing == "owner")


def is_same_chat(one: Chat | None, other: Chat | None) -> bool:
    """A topic belongs to its chat. None is the web."""
    if one is None or other is None:
        return one is other
    return (one.channel, one.chat_id) == (other.channel, other.chat_id)


def why_not_served(
    agent: Agent, asker: Asker, standing: Standing, *, has_unguarded_tools: bool
) -> Literal["limited", "owners_only", "closed_to_token"] | None:
    if standing == "stranger":
        return "limited"
    if asker.home is None and standing == "owner":
        return None
    place = asker.home.chat_id if asker.home else asker.person.id
    if agent.only_chats and place not in agent.only_chats:
        return "limited"
    if agent.only_people and asker.person.id not in agent.only_people:
        return "limited"
    if has_unguarded_tools and standing != "owner" and place not in agent.open_chats:
        return "closed_to_token" if asker.is_token else "owners_only"
    return None


def private_chat(channel: str, person_id: str) -> Chat:
    """A channel takes a person's id as the address of their direct chat."""
    return Chat(channel, person_id, is_group=False)


def switched(chats: tuple[str, ...], chat_id: str, on: bool) -> list[str]:
    """A setting's list of chats, with that one in it or not."""
    return [other for other in chats if other != chat_id] + [chat_id] * on
