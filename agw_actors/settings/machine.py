"""The machine that an actor runs on."""

import json
import os
from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from agw_actors.domain.nodes import HEAD, Node
from agw_actors.settings.home import Home

# Ray's processes inherit these from the command that started them, and actors from those.
GATEWAY_VARIABLE = "AGW_GATEWAY"
NODE_VARIABLE = "AGW_THIS_NODE"

OWN_RAY = "agw"  # A gateway's name in a Ray that it shares with nobody.


class Machine(Struct, frozen=True):
    home: Home  # Only the head's has the ledger and the secrets.
    environment: Mapping[str, str]  # The user's, as it was before Ray changed it.
    node: Node | None = None  # None on the head.
    head_environment: Mapping[str, str] = {}

    @property
    def holder(self) -> str:
        return self.node.holder if self.node else HEAD

    @property
    def variables(self) -> Mapping[str, str]:
        """For the `${NAME}` in settings, which must still work after a move."""
        return ChainMap(dict(self.environment), dict(self.head_environment))


def machine_of(node: Node, head: Machine, gateway: str) -> Machine:
    """For an actor that is running on `node`."""
    if node.name == HEAD:
        return head
    joined = this_node()  # Empty if `ray start` made the node.
    home = Home.at(Path(joined.get("home", f"~/.agw-nodes/{gateway}")))
    home.create()
    return Machine(home, joined.get("environment") or dict(os.environ), node, head.environment)


def this_node() -> dict[str, Any]:
    """The `home`, `environment` and `api` of `agw join`."""
    described: dict[str, Any] = json.loads(os.environ.get(NODE_VARIABLE, "{}"))
    return described
