"""A task's turns in time, request by request, each with its critical path."""

from datetime import datetime
from itertools import groupby

from pydantic import Field

from agw_actors.domain.critical_path import Step, critical_path
from agw_actors.domain.turns import Purpose, TurnState
from agw_actors.store.analytics.reports import AT_PLACES, Report, reports
from agw_actors.store.database import Database

_EXCERPT = 200


class Span(Report):
    turn_id: int
    request_id: int
    agent: str
    purpose: Purpose
    card: int | None
    brief: str | None
    depends_on: tuple[int, ...]
    given_by: int | None = Field(description="The turn whose answer gave it, or opened its card.")
    state: TurnState
    created_at: datetime
    started_at: datetime
    ended_at: datetime = Field(description="For a turn that still runs, now.")
    cost: float | None
    critical: bool = False


class Timeline(Report):
    request_id: int
    excerpt: str
    seconds: float = Field(description="From its first turn being given to the end of its last.")
    critical_path: list[int] = Field(description="The turns that decided how long it took, in order.")
    spans: list[Span]


def timelines_of(database: Database, room_id: str, now: float, *, before: int, limit: int) -> list[Timeline]:
    """Of the last `limit` requests before that one, oldest first."""
    with database.snapshot():
        spans = reports(database, Span, *_query(room_id, now, before, limit))
        if not spans:
            return []
        places = database.run(
            "SELECT list(rowid) FROM messages WHERE id IN ?", [[s.request_id for s in spans]]
        )
        sql = f"SELECT id, left(content, {_EXCERPT}) FROM messages WHERE {AT_PLACES}"
        excerpts = dict(database.run(sql, places[0]))
    return [
        _timeline(request_id, excerpts.get(request_id, ""), list(group))
        for request_id, group in groupby(spans, lambda span: span.request_id)
    ]


def _query(room_id: str, now: float, before: int, limit: int) -> tuple[str, list[object]]:
    sql = f"""
        WITH started AS MATERIALIZED (
            SELECT id, request_id, agent, purpose, card, cause_id, state, cost,
                created_at, started_at, ended_at
            FROM turns WHERE room_id = $1 AND request_id < $3 AND started_at IS NOT NULL
            QUALIFY dense_rank() OVER (ORDER BY request_id DESC) <= $4
        )
        SELECT started.* REPLACE (coalesce(ended_at, $2) AS ended_at), started.id AS turn_id,
            left(brief, {_EXCERPT}) AS brief, coalesce(depends_on, '[]') AS depends_on, given_by
        FROM started
        LEFT JOIN (FROM cards WHERE room_id = $1) ON number = card
        LEFT JOIN (
            SELECT id, turn_id AS given_by FROM messages WHERE id IN (SELECT cause_id FROM started)
        ) cause ON cause.id = started.cause_id
        ORDER BY started.request_id, started_at, started.id
    """
    return sql, [room_id, now, before, limit]


def _timeline(request_id: int, excerpt: str, spans: list[Span]) -> Timeline:
    path = critical_path([_step(span) for span in spans])
    for span in spans:
        span.critical = span.turn_id in path
    took = max(span.ended_at for span in spans) - min(span.created_at for span in spans)
    return Timeline(
        request_id=request_id, excerpt=excerpt, seconds=took.total_seconds(), critical_path=path, spans=spans
    )


def _step(span: Span) -> Step:
    return Step(
        id=span.turn_id,
        agent=span.agent,
        purpose=span.purpose,
        card=span.card,
        depends_on=span.depends_on,
        given_by=span.given_by,
        started_at=span.started_at.timestamp(),
        ended_at=span.ended_at.timestamp(),
    )
