"""The labels by which a gateway knows its nodes."""

from collections.abc import Mapping
from importlib.metadata import version

from agw_actors.domain.nodes import Node

NAME = "agw-node"
GATEWAY = "agw-gateway"
VERSION = "agw-version"
RESERVED = "agw-reserved"
WEB = "agw-web"


def labels_for(
    name: str, gateway: str, *, reserved: bool = False, serves_web: bool = False
) -> dict[str, str]:
    chosen = [label for label, wanted in ((RESERVED, reserved), (WEB, serves_web)) if wanted]
    own_version = version("agw").replace("+", "_")  # A label cannot hold the sign of a local version.
    return {NAME: name, GATEWAY: gateway, VERSION: own_version} | dict.fromkeys(chosen, "yes")


def node_of(
    labels: Mapping[str, str], gateway: str, node_id: str, address: str, *, alive: bool
) -> Node | None:
    """None if it is not this gateway's. One that `ray start` has only named is any gateway's."""
    if NAME not in labels or labels.get(GATEWAY, gateway) != gateway:
        return None
    name, reserved, serves_web = labels[NAME].lower(), RESERVED in labels, WEB in labels
    return Node(name, address, "connected" if alive else "gone", (), node_id, reserved, serves_web)
