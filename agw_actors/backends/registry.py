"""The backend types that are installed, by the entry point group `agw.backends`."""

from functools import cache
from importlib.metadata import entry_points

from agw_actors.backends.protocol import Backend, Varies
from agw_actors.domain.errors import Invalid
from agw_actors.domain.team import Agent, Traits


def backend_names() -> list[str]:
    return sorted(entry_points(group="agw.backends").names)


@cache
def backend_type(name: str) -> type[Backend]:
    installed = entry_points(group="agw.backends")
    if name not in installed.names:
        raise Invalid(f"There is no agent type {name[:40]!r}. The types are: {', '.join(backend_names())}.")
    adapter: type[Backend] = installed[name].load()
    return adapter


def traits_of(agent: Agent) -> Traits:
    adapter = backend_type(agent.type)
    return adapter.traits_for(agent) if issubclass(adapter, Varies) else adapter.traits
