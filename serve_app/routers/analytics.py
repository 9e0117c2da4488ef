import time
from typing import Annotated

from fastapi import APIRouter, Path, Query

from agw_actors.domain.messages import Role
from agw_actors.store.analytics.search import Search, find_messages
from agw_actors.store.analytics.stats import Grouping, Selection, Stats, stats
from agw_actors.store.analytics.timelines import Timeline, timelines_of
from agw_actors.store.analytics.traces import Trace, TurnedAway, trace_of, turned_away
from agw_actors.store.messages import NEWEST
from agw_actors.usecases.views import get_room
from serve_app.routers.paging import MOST, Limit, RowId
from serve_app.routers.periods import ThePeriod
from serve_app.schemas import MessageOut
from serve_app.web import TheWeb

router = APIRouter(prefix="/api", tags=["analytics"])


class Found(MessageOut):
    room_name: str


@router.get("/stats")
async def get_stats(
    web: TheWeb,
    period: ThePeriod,
    by: Grouping = "agent",
    agent: str | None = None,
    task_id: str | None = None,
    person_id: str | None = None,
    limit: Limit = MOST,
) -> Stats:
    """Of the turns that ended in the period, which by default is all time."""
    return await web.ledger.analyse(stats, by, Selection(period, agent, task_id, person_id), limit)


@router.get("/search")
async def search(
    web: TheWeb,
    period: ThePeriod,
    q: Annotated[str, Query(max_length=2_000, description='Words and "phrases", in any letter case.')] = "",
    task_id: str | None = None,
    sender: str | None = None,
    role: Role | None = None,
    before: RowId = None,
    after: RowId = None,
    limit: Limit = 50,
) -> list[Found]:
    """The last `limit` messages that hold all of `q`, or with `after` the first, oldest first."""
    wanted = Search(
        period=period,
        text=q,
        room_id=task_id,
        sender=sender,
        role=role,
        before=before,
        after=after,
        limit=limit,
    )
    found = await web.ledger.analyse(find_messages, wanted)
    return [Found(**dict(MessageOut.of(message)), room_name=name) for message, name in found]


@router.get("/messages/{message_id}/trace")
async def get_trace(message_id: Annotated[int, Path(ge=0, le=NEWEST)], web: TheWeb) -> Trace:
    """Of the request that the message is, or belongs to."""
    return await web.ledger.analyse(trace_of, message_id)


@router.get("/refusals")
async def list_refusals(web: TheWeb, limit: Limit = 100, before: str | None = None) -> list[TurnedAway]:
    """Chats' messages that reached no transcript, and why."""
    return await web.ledger.analyse(turned_away, limit, before)


@router.get("/tasks/{task_id}/timeline")
async def get_timeline(task_id: str, web: TheWeb, limit: Limit = 20, before: RowId = None) -> list[Timeline]:
    """One for each of the room's last `limit` requests that started a turn."""
    await web.ledger.run(get_room, task_id)
    return await web.ledger.analyse(
        timelines_of, task_id, time.time(), before=NEWEST if before is None else before, limit=limit
    )
