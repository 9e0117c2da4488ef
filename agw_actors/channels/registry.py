"""The channel types that are installed, by the entry point group `agw.channels`."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from agw_actors.channels.protocol import Channel, Registers, Scanner
from agw_actors.domain.errors import Invalid
from agw_actors.domain.team import ChannelSettings, validated


def channel_names() -> list[str]:
    return sorted(entry_points(group="agw.channels").names)


@cache
def channel_type(name: str) -> type[Channel]:
    installed = entry_points(group="agw.channels")
    if name not in installed.names:
        known = ", ".join(channel_names())
        raise Invalid(f"There is no channel type {name[:40]!r}. The types are: {known}.")
    adapter: type[Channel] = installed[name].load()
    return adapter


def settings_type_of(name: str) -> type[ChannelSettings]:
    return channel_type(name).settings_type


def planned_settings(settings_type: type[ChannelSettings], fields: dict[str, Any]) -> ChannelSettings:
    """Checks all but the credentials that are yet to come: after a scan, a refusal would lose a secret."""
    required = [name for name, field in settings_type.model_fields.items() if field.is_required()]
    return validated(settings_type, dict.fromkeys(required, "-") | fields)


async def register(adapter: Registers, planned: ChannelSettings, scanner: Scanner) -> dict[str, Any]:
    """The settings that a scan gives. Whoever scanned is an owner, beside those who were planned."""
    created = await adapter.register(planned, scanner)
    return created | {"owners": list(dict.fromkeys((*created["owners"], *planned.owners)))}
