"""Where each agent and channel has to run."""

from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from agw_actors.domain.events import agent_topic, channel_topic
from agw_actors.domain.nodes import HEAD
from agw_actors.domain.team import VARIABLE, Agent, ChannelSettings
from agw_actors.usecases.views import Overview


def wishes_of(team: Overview, variables: Mapping[str, str]) -> dict[str, str | None]:
    """By topic: its node's name, or None for any. What may use the head's files or loopback stays there."""

    def wish(settings: Agent | ChannelSettings, *, has_files: bool = False) -> str | None:
        texts = (value for _, value in settings if isinstance(value, str))
        filled_in = (VARIABLE.sub(lambda name: variables.get(name[1], ""), text) for text in texts)
        return settings.node or (HEAD if has_files or any(map(_is_on_loopback, filled_in)) else None)

    agents = [view for view in team.agents if view.settings.enabled]
    channels = [view.settings for view in team.channels if view.settings.enabled]
    return {
        **{agent_topic(a.settings.name): wish(a.settings, has_files=a.coverage is not None) for a in agents},
        **{channel_topic(channel.name): wish(channel) for channel in channels},
    }


def _is_on_loopback(url: str) -> bool:
    with suppress(ValueError):
        host = urlsplit(url).hostname or ""
        return host.endswith("localhost") or ip_address(host).is_loopback or ip_address(host).is_unspecified
    return False
