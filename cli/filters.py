"""Options that choose a part of the history."""

import re
from typing import Annotated

import typer

from cli.api import Api, id_of_named

RoomOption = Annotated[str | None, typer.Option("--room", "--task", help="A room's or a task's name or id.")]
SinceOption = Annotated[
    str | None, typer.Option("--since", help="The first day: a date such as 2030-01-31, 7d or today.")
]
UntilOption = Annotated[str | None, typer.Option("--until", help="The last day, such as 2030-01-31.")]
ZoneOption = Annotated[
    str | None, typer.Option("--time-zone", help="Such as Asia/Shanghai. By default the gateway's.")
]


def period(since: str | None, until: str | None, time_zone: str | None = None) -> dict[str, object]:
    """As the API takes it."""
    given: dict[str, object] = {"until": until and _date(until, "--until"), "time_zone": time_zone}
    if since and (days := re.fullmatch(r"today|(\d+) ?(?:d|days?)", since.strip().lower())):
        return given | {"days": days[1] or 1}
    return given | {"since": since and _date(since, "--since")}


def room_id(api: Api, room: str | None) -> str | None:
    if room is None or room == "default" or re.fullmatch(r"(task|chat|topic)-[0-9a-f]{16}", room):
        return room
    return id_of_named(api("GET", "rooms"), room, "room")


def _date(typed: str, option: str) -> str:
    if (parts := re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?", typed.strip())) is None:
        raise typer.BadParameter("write the year first, as in 2030-01-31", param_hint=option)
    return "{}-{:02}-{:02}".format(*map(int, parts.groups()))
