"""Times and amounts for people. What is not known says so, and is never shown as zero."""

from datetime import datetime, tzinfo

from agw_actors.domain.budgets import amount_text
from agw_actors.settings.time_zone import zone_named
from cli.api import Api

UNKNOWN = "unknown"


def zone_of(api: Api) -> tzinfo:
    return zone_named(api("GET", "config")["time_zone"])


def local_time(moment: str | None, zone: tzinfo) -> str:
    return f"{datetime.fromisoformat(moment).astimezone(zone):%F %T}" if moment else "-"


def seconds_text(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    if seconds < 1:
        return f"{seconds * 1_000:.0f}ms"
    return f"{seconds:.1f}s" if seconds < 120 else f"{seconds / 60:.0f}min"


def seconds_between(start: str | None, end: str | None) -> str:
    if not (start and end):
        return "-"
    return seconds_text((datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds())


def count_text(count: int | None) -> str:
    return UNKNOWN if count is None else f"{count:,}"


def cost_text(cost: float | None) -> str:
    return UNKNOWN if cost is None else amount_text(cost, "cost")
