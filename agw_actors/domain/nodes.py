"""The machines of a cluster, and which of them runs which actor."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Literal

from msgspec import Struct

HEAD = "head"  # The node that has the home folder.
HEAD_ACTORS = ("ledger", "board", "web")
NODE_NAME = re.compile(r"[a-z0-9](?:[a-z0-9_.-]{0,38}[a-z0-9])?")  # It must fit a label of Ray's.
NODE_NAME_RULE = "a node's name has 1 to 40 of the letters a to z or digits, with - _ or . between them"
FIRST_PORT, PORTS = 9700, 200  # Those of Ray on each node.


class Node(Struct, frozen=True):
    name: str
    address: str
    state: Literal["connected", "gone"] = "connected"
    actors: tuple[str, ...] = ()  # Such as `ledger`, `web` and `agent:coder`.
    id: str = ""  # Ray's. It is new each time that the node joins.
    reserved: bool = False  # For the agents and channels that name it.
    serves_web: bool = False

    @property
    def holder(self) -> str:
        """What a lease records. The head ends its earlier processes first, so it keeps its name."""
        return HEAD if self.name == HEAD else self.id


def place(
    wishes: Mapping[str, str | None], nodes: Collection[Node], current: Mapping[str, Node]
) -> dict[str, Node]:
    """A wish is a node's name, or None for any. An actor whose node is not connected gets no place.

    One that may run anywhere stays where it is, or else goes to the node that has the fewest.
    """
    connected = {node.name: node for node in nodes if node.state == "connected"}
    open_nodes = [node for node in connected.values() if not node.reserved]
    places = {actor: connected[wish] for actor, wish in wishes.items() if wish in connected}
    places |= {
        actor: node for actor, node in current.items() if wishes.get(actor, "") is None and node in open_nodes
    }
    load = Counter(node.name for node in places.values()) + Counter({HEAD: len(HEAD_ACTORS)})
    for actor, wish in wishes.items():
        if wish is None and actor not in places and open_nodes:
            places[actor] = min(open_nodes, key=lambda node: (load[node.name], node.name))
            load[places[actor].name] += 1
    return places


def on_node(node: Node | None, folder: str) -> str:
    """How the ledger knows a workspace, such as `studio:/srv/app`. Two machines may have the same path."""
    return f"{node.name}:{folder}" if node else folder


def folder_of(workspace: str) -> str:
    return workspace if workspace.startswith("/") else workspace.partition(":")[2]
