"""What an agent is told about itself and its team."""

from functools import lru_cache
from hashlib import blake2b

from msgspec import Struct

from agw_actors.domain.roster import Roster
from agw_actors.domain.turns import NO_REPLY


class Briefing(Struct, frozen=True):
    text: str
    digest: str  # A session is briefed again when this changes.


_HOW_IT_WORKS = (
    "Each message starts with its speaker's name in brackets. Do not start yours that way. "
    "Answer in the language of the person who asked. "
    f"If you have nothing to add, answer exactly {NO_REPLY}."
)
_MENTIONS = (
    "Writing @ before an agent's name gives that agent a turn, so do it only to hand over work or to ask "
    "something, never to thank, greet or cite. Everybody sees your answer."
)


@lru_cache(maxsize=256)
def briefing_for(roster: Roster, name: str) -> Briefing:
    agent = roster.agents[name]
    parts = [f"You are {name}, an agent in a group chat with people and other agents. {agent.description}"]
    if agent.is_master:
        parts.append("You are the master: messages that name nobody come to you.")
    if agent.instructions:
        parts.append(f"Your instructions:\n{agent.instructions}")
    if others := [other for other in roster.enabled if other is not agent]:
        lines = (
            f"- {other.name}{' (the master)' * other.is_master}: {other.description}".rstrip(": ")
            for other in others
        )
        parts += ["The other agents:\n" + "\n".join(lines), _MENTIONS]
    text = "\n\n".join(part.strip() for part in [*parts, _HOW_IT_WORKS])
    return Briefing(text, blake2b(text.encode(), digest_size=8).hexdigest())
