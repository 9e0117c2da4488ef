"""Options that choose a part of the history."""

import re
from typing import Annotated

import typer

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


def _date(typed: str, option: str) -> str:
    if (parts := re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?", typed.strip())) is None:
        raise typer.BadParameter(
            "write a date as 2030-01-31" + ", or 7d or today" * (option == "--since"), param_hint=option
        )
    return "{}-{:02}-{:02}".format(*map(int, parts.groups()))
