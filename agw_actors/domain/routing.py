"""Who gets a turn when a person writes."""

import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain.messages import Inbound, Routed
from agw_actors.domain.roster import Roster
from agw_actors.domain.team import Agent

Unrouted = Literal["for_people", "quiet", "no_text", "no_master"]

_LONGEST_NAME = 50


class Route(Struct, frozen=True):
    agents: list[Agent] = []
    reason: Routed | None = None
    unrouted: Unrouted | None = None  # Why there are no agents.
    near_misses: dict[str, str] = {}


def route(
    inbound: Inbound, roster: Roster, *, quiet: bool, quoted: Agent | None, host: Agent | None = None
) -> Route:
    """`quoted` is the agent whose answer it quotes, and `host` the one whose answer began its topic."""
    is_for_gateway = inbound.in_private or inbound.mentions_bot or quoted is not None
    if not (inbound.text or ((inbound.files or inbound.citation) and is_for_gateway)):
        return Route(unrouted="no_text")
    text = _without_people(inbound)
    if named := roster.mentioned_in(text):
        return Route(named, "mention", near_misses=roster.finder.near_misses(text))
    names_people = inbound.mentioned_people or (inbound.handles and not roster.finder.near_misses(text))
    if names_people and not inbound.mentions_bot:
        return Route(unrouted="for_people")
    if quiet and not (quoted or inbound.mentions_bot):
        return Route(unrouted="quiet")
    near_misses = roster.finder.near_misses(text)
    if agent := quoted or host or roster.master:
        return Route([agent], "quote" if quoted else "topic" if host else "master", near_misses=near_misses)
    return Route(unrouted="no_master", near_misses=near_misses)


def with_implied_mention(inbound: Inbound, roster: Roster) -> Inbound:
    """`@bot coder ...` means `@coder ...`."""
    if not inbound.mentions_bot:
        return inbound
    start = roster.finder.mentions(f"@{inbound.text[:_LONGEST_NAME]}")
    return replace(inbound, text=f"@{inbound.text}") if start and start[0].start == 0 else inbound


def addresses_gateway(inbound: Inbound, roster: Roster) -> bool:
    """Whether the sender spoke to AGW, and not merely within its hearing."""
    return inbound.in_private or inbound.mentions_bot or bool(roster.mentioned_in(_without_people(inbound)))


def _without_people(inbound: Inbound) -> str:
    """A colleague who was picked from the platform's list is not the agent of the same name."""
    text = inbound.text
    for name in inbound.mentioned_people:
        text, found = re.subn(rf"@{re.escape(name)}(?!\w)", " ", text, count=1)
        text = text if found else text.replace(f"@{name}", " ", 1)  # Chinese goes on with no space.
    return text
