from datetime import date, timedelta
from time import time
from typing import Annotated

from fastapi import Depends, Query

from agw_actors.domain.errors import Invalid
from agw_actors.settings.time_zone import day_at, end_of, start_of, zone_named
from agw_actors.store.analytics.reports import Period
from serve_app.web import TheWeb

_YEARS = range(1970, 3000)


async def _period(
    web: TheWeb,
    since: Annotated[date | None, Query(description="The first day.")] = None,
    until: Annotated[date | None, Query(description="The last day.")] = None,
    days: Annotated[int | None, Query(ge=1, le=20_000, description="So many days, up to the last.")] = None,
    time_zone: Annotated[str, Query(description="By default the gateway's.")] = "",
) -> Period:
    zone = zone_named(time_zone) if time_zone else web.settings.config.zone
    if since and days:
        raise Invalid("Give since or days, not both.")
    if any(day.year not in _YEARS for day in (since, until) if day):
        raise Invalid(f"A year must lie between {_YEARS[0]} and {_YEARS[-1]}.")
    if since and until and since > until:
        raise Invalid(f"The first day, {since}, is after the last, {until}.")
    if days:
        since = (until or day_at(time(), zone)) - timedelta(days - 1)
    return Period(zone.key, start_of(since, zone) if since else None, end_of(until, zone) if until else None)


ThePeriod = Annotated[Period, Depends(_period)]
