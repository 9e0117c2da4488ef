"""Who may do what."""

from typing import Literal

from msgspec import Struct

from agw_actors.domain.messages import Chat, Person
from agw_actors.domain.team import Agent, ChannelSettings

Standing = Literal["owner", "member", "stranger"]

ADMIN = Person("admin", "admin")


class Asker(Struct, frozen=True):
    """Whose request it is. Work is done with the rights that this person has at that moment."""

    person: Person
    chat: Chat | None = None  # None on the web, where only the admin logs in.
    asked_in: str | None = None  # The platform's id of the request, which answers reply to.


def standing_of(asker: Asker, channel: ChannelSettings | None) -> Standing:
    if asker.chat is None:
        return "owner"
    if channel is None:
        return "stranger"
    if asker.person.id in channel.owners:
        return "owner"
    return "member" if asker.chat.chat_id in channel.allowed_chats else "stranger"


def why_not_served(
    agent: Agent, asker: Asker, standing: Standing, *, has_unguarded_tools: bool
) -> Literal["limited", "owners_only"] | None:
    if asker.chat is None:
        return None
    if standing == "stranger":
        return "limited"
    if agent.only_chats and asker.chat.chat_id not in agent.only_chats:
        return "limited"
    if agent.only_people and asker.person.id not in agent.only_people:
        return "limited"
    if has_unguarded_tools and standing != "owner" and asker.chat.chat_id not in agent.open_chats:
        return "owners_only"
    return None


def switched(chats: tuple[str, ...], chat_id: str, on: bool) -> list[str]:
    """A setting's list of chats, with that one in it or not."""
    return [other for other in chats if other != chat_id] + [chat_id] * on
