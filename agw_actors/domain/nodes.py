"""The machines of a cluster."""

from typing import Literal

from msgspec import Struct

HEAD = "head"  # The node that has the home folder.


class Node(Struct, frozen=True):
    name: str
    address: str
    state: Literal["connected", "gone"] = "connected"
    actors: tuple[str, ...] = ()  # Such as `ledger`, `web` and `agent:coder`.
