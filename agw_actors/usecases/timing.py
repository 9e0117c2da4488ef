"""From a time as it was written to the moments that it means, in its time zone."""

import math
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from agw_actors.domain import texts
from agw_actors.domain.language import Language
from agw_actors.domain.schedules import Timing
from agw_actors.domain.when import After, At, Cron, Every, InDays, Next, When, read_when
from agw_actors.settings.time_zone import day_at, zone_named

_SHORTEST_INTERVAL = 60
_MOST_YEARS = 100


def split_timing(text: str, now: float, zone: ZoneInfo) -> tuple[Timing, str]:
    """The timing that the text starts with, and the rest. A zone that the text names beats `zone`."""
    if (read := read_when(text)) is None:
        raise texts.UNCLEAR_TIME.refusal()
    when, zone_name, end = read
    zone = zone_named(zone_name) if zone_name else zone
    if isinstance(when, Every) and when.seconds < _SHORTEST_INTERVAL:
        raise texts.TOO_OFTEN.refusal()
    try:
        first_at = _first(when, now, zone)
    except (CronSimError, ValueError, OverflowError) as error:
        raise texts.IMPOSSIBLE_TIME.refusal(cause=str(error).lower()) from None
    if first_at <= now:
        raise texts.PAST_TIME.refusal(time=f"{datetime.fromtimestamp(first_at, zone):%F %R} {zone.key}")
    if first_at > now + _MOST_YEARS * 365 * 86_400:
        raise texts.TOO_FAR_AHEAD.refusal(years=_MOST_YEARS)
    timing = Timing(
        when=text[:end].strip("`\"'“” "),
        time_zone=zone.key,
        first_at=first_at,
        cron=when.rule if isinstance(when, Cron) else None,
        every_seconds=when.seconds if isinstance(when, Every) else None,
    )
    return timing, text[end:].lstrip(":：,，").strip()


def read_timing(text: str, now: float, zone: ZoneInfo) -> Timing:
    timing, rest = split_timing(text.strip(), now, zone)
    if rest:
        raise texts.UNCLEAR_TIME.refusal()
    return timing


def next_after(timing: Timing, moment: float) -> float | None:
    """So all the runs that were missed before `moment` come to one."""
    if moment < timing.first_at:
        return timing.first_at
    if timing.every_seconds:
        periods = math.floor((moment - timing.first_at) / timing.every_seconds + 1e-6) + 1
        return timing.first_at + periods * timing.every_seconds
    return _next_match(timing.cron, moment, ZoneInfo(timing.time_zone)) if timing.cron else None


def moment_text(language: Language, moment: float, time_zone: str) -> str:
    local = datetime.fromtimestamp(moment, ZoneInfo(time_zone))
    return f"{texts.WEEKDAYS(language).split()[local.weekday()]} {local:%F %R} ({time_zone})"


def _first(when: When, now: float, zone: ZoneInfo) -> float:
    match when:
        case After(seconds) | Every(seconds):
            return now + seconds
        case Cron(rule) | Next(rule):
            if (found := _next_match(rule, now, zone)) is None:
                raise ValueError("it never comes")
            return found
        case InDays(days, hour, minute):
            return datetime.combine(day_at(now, zone) + timedelta(days), time(hour, minute), zone).timestamp()
        case At(moment):
            written = datetime.fromisoformat(moment)
            return written.replace(tzinfo=written.tzinfo or zone).astimezone(zone).timestamp()


def _next_match(rule: str, moment: float, zone: ZoneInfo) -> float | None:
    # In the hour that the end of summer time repeats, a match may be one that has been.
    matches = (match.timestamp() for match in CronSim(rule, datetime.fromtimestamp(moment, zone)))
    return next((match for match in matches if match > moment), None)
