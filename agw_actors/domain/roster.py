from collections.abc import Iterable

from agw_actors.domain.mentions import NameFinder
from agw_actors.domain.team import Agent


class Roster:
    """The agents as they are configured at one moment."""

    def __init__(self, agents: Iterable[Agent]) -> None:
        self.agents = {agent.name: agent for agent in agents}
        self.enabled = [agent for agent in self.agents.values() if agent.enabled]
        self.master = next((agent for agent in self.agents.values() if agent.is_master), None)
        self._names = {name.lower(): agent.name for agent in self.agents.values() for name in agent.names}
        self.finder = NameFinder(self._names)

    def find(self, typed: str) -> Agent | None:
        """By name or alias, in any letter case, with or without the @."""
        name = self._names.get(typed.strip().lstrip("@＠").lower())
        return self.agents[name] if name else None

    def mentioned_in(self, text: str) -> list[Agent]:
        """Each once, in the order of the text."""
        names = dict.fromkeys(mention.name for mention in self.finder.mentions(text))
        return [self.agents[name] for name in names]
