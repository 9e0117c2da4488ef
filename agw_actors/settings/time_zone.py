"""Time zones, and the days that they make."""

from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from agw_actors.domain import texts


def zone_named(name: str) -> ZoneInfo:
    """In any letter case. No name means this machine's zone."""
    if not name:
        return _local_zone()
    if (known := _names().get(name.strip().lower())) is None:
        raise texts.UNKNOWN_TIME_ZONE.refusal(name=name[:60])
    return ZoneInfo(known)


def day_at(moment: float, zone: ZoneInfo) -> date:
    return datetime.fromtimestamp(moment, zone).date()


def start_of(day: date, zone: ZoneInfo) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def end_of(day: date, zone: ZoneInfo) -> float:
    return start_of(day + timedelta(days=1), zone)


@cache
def _local_zone() -> ZoneInfo:
    from tzlocal import get_localzone_name

    try:
        return ZoneInfo(get_localzone_name() or "UTC")
    except LookupError:  # Such as TZ=CST-8, which names no zone.
        return ZoneInfo("UTC")


@cache
def _names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}
