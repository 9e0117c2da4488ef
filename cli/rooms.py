"""Finding the room or the task that somebody has named."""

import re
from typing import Any

from agw_actors.domain.errors import Conflict, NotFound
from cli.api import Api
from cli.output import shortened

_MOST_NAMED = 8


def room_id(api: Api, room: str | None) -> str | None:
    """An id is taken as it is, so that it also reaches a deleted task."""
    if room is None or room == "default" or re.fullmatch(r"(task|chat|topic)-[0-9a-f]{16}", room):
        return room
    return id_of_named(api("GET", "rooms"), room, "room")


def id_of_named(rooms: list[dict[str, Any]], wanted: str, noun: str) -> str:
    found = [str(room["id"]) for room in rooms if wanted.lower() in (room["id"], room["name"].lower())]
    if not found:
        newest = ", ".join(shortened(room["name"]) for room in rooms[-_MOST_NAMED:])
        raise NotFound(f"There is no {noun} {wanted!r}." + f" The newest are: {newest}." * bool(rooms))
    if len(found) > 1:
        raise Conflict(f"More than one {noun} is called {wanted!r}. Use its id: {', '.join(found)}.")
    return found[0]
