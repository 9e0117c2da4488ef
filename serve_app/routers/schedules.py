import secrets
import time
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query
from pydantic import ConfigDict, Field

from agw_actors.domain.rooms import DEFAULT_ROOM
from agw_actors.domain.schedules import Schedule, Timing
from agw_actors.settings.time_zone import zone_named
from agw_actors.store.analytics.runs import RunReport, last_runs, runs_of
from agw_actors.store.messages import NEWEST
from agw_actors.usecases import schedule_runs, schedules
from agw_actors.usecases.timing import next_after, read_timing
from serve_app.routers.paging import Limit, Page, RowId
from serve_app.schemas import Done, Schema
from serve_app.web import TheWeb, Web

router = APIRouter(prefix="/api/schedules", tags=["schedules"])

Id = Annotated[int, Path(ge=1, le=NEWEST)]
When = Annotated[str, Field(max_length=200, description="Such as `weekdays 9:30`, or a cron rule.")]

_PREVIEWED = 3


class ScheduleIn(Schema):
    model_config = ConfigDict(extra="forbid")

    when: When
    content: str
    task_id: str = Field(DEFAULT_ROOM, description="The room's id.")
    time_zone: str = Field("", description="By default the gateway's.")


class ScheduleChanges(Schema):
    model_config = ConfigDict(extra="forbid")

    when: When | None = None
    content: str | None = Field(
        None, description="New words are the admin's, and run with the admin's rights."
    )
    time_zone: str | None = None
    enabled: bool | None = None


class ScheduleOut(Schema):
    id: int
    task_id: str
    creator: str
    content: str
    when: str
    time_zone: str
    repeats: bool
    state: Literal["active", "paused", "done"]
    next_at: datetime | None
    last_run: RunReport | None


class Preview(Schema):
    time_zone: str
    times: list[datetime]


@router.get("")
async def list_schedules(page: Page, web: TheWeb) -> list[ScheduleOut]:
    found = await web.ledger.run(schedules.list_schedules)
    return await _shown(web, *page.of(found, lambda schedule: str(schedule.id)))


@router.get("/preview")
async def preview(when: Annotated[str, Query(max_length=200)], web: TheWeb, time_zone: str = "") -> Preview:
    """The first times that it would run."""
    timing = _timing(web, when, time_zone)
    times = [timing.first_at]
    while len(times) < _PREVIEWED and (later := next_after(timing, times[-1])):
        times.append(later)
    return Preview.model_validate({"time_zone": timing.time_zone, "times": times})


@router.post("")
async def create_schedule(new: ScheduleIn, web: TheWeb) -> ScheduleOut:
    timing = _timing(web, new.when, new.time_zone)
    added = await web.ledger.run(
        schedules.add_from_web, secrets.token_hex(16), new.task_id, timing, new.content
    )
    return _out(added, None)


@router.put("/{schedule_id}")
async def change_schedule(schedule_id: Id, changes: ScheduleChanges, web: TheWeb) -> ScheduleOut:
    old = (await web.ledger.run(schedules.get_schedule, schedule_id)).timing
    when = old.when if changes.when is None else changes.when
    zone = old.time_zone if changes.time_zone is None else changes.time_zone
    timing = None if (when, zone) == (old.when, old.time_zone) else _timing(web, when, zone)
    changed = await web.ledger.run(
        schedules.change_schedule, schedule_id, timing=timing, text=changes.content, enabled=changes.enabled
    )
    return (await _shown(web, changed))[0]


@router.delete("/{schedule_id}")
async def remove_schedule(schedule_id: Id, web: TheWeb) -> Done:
    await web.ledger.run(schedules.remove_schedule, schedule_id)
    return Done()


@router.get("/{schedule_id}/runs")
async def list_runs(
    schedule_id: Id,
    web: TheWeb,
    limit: Limit = 50,
    before: RowId = None,
) -> list[RunReport]:
    await web.ledger.run(schedules.get_schedule, schedule_id)
    return await web.ledger.analyse(
        runs_of, schedule_id, before=NEWEST if before is None else before, limit=limit
    )


@router.post("/{schedule_id}/runs")
async def run_now(schedule_id: Id, web: TheWeb) -> RunReport:
    """Its timetable stays as it is."""
    await web.ledger.run(schedule_runs.run_now, secrets.token_hex(16), schedule_id)
    return (await list_runs(schedule_id, web, limit=1))[0]


def _timing(web: Web, when: str, time_zone: str) -> Timing:
    return read_timing(when, time.time(), zone_named(time_zone) if time_zone else web.settings.config.zone)


async def _shown(web: Web, *found: Schedule) -> list[ScheduleOut]:
    runs = await web.ledger.analyse(last_runs)
    return [_out(schedule, runs.get(schedule.id)) for schedule in found]


def _out(schedule: Schedule, last_run: RunReport | None) -> ScheduleOut:
    timing = schedule.timing
    return ScheduleOut.model_validate(
        {
            "id": schedule.id,
            "task_id": schedule.room_id,
            "creator": schedule.creator.person.name,
            "content": schedule.text,
            "when": timing.when,
            "time_zone": timing.time_zone,
            "repeats": bool(timing.cron or timing.every_seconds),
            "state": schedule.state,
            "next_at": schedule.next_at,
            "last_run": last_run,
        }
    )
