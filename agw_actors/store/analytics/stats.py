"""Turns, times, tokens and cost. A turn counts on the day on which it ended."""

from typing import Literal

from msgspec import Struct
from pydantic import Field

from agw_actors.store.analytics.reports import Period, Report, reports
from agw_actors.store.conditions import all_of
from agw_actors.store.database import Database
from agw_actors.store.turns import COUNTS

Grouping = Literal["agent", "person", "room", "task", "day"]

_PERSON = "(asker->>'$.person.id')"
_KEYS: dict[Grouping, str] = {
    "agent": "agent",
    "person": _PERSON,
    "room": "room_id",
    "task": "room_id",
    "day": "(to_timestamp(ended_at) AT TIME ZONE ?)::DATE",
}
# A task that has been purged has no room any more, and only tasks are ever purged.
_IS_TASK = "room_id NOT IN (SELECT id FROM rooms WHERE kind != 'task')"
_NAMES: dict[Grouping, str] = {
    "person": "arg_max(asker, id)->>'$.person.name'",
    "room": "(SELECT name FROM rooms WHERE rooms.id = key)",
    "task": "(SELECT name FROM rooms WHERE rooms.id = key)",
}


class Selection(Struct, frozen=True):
    period: Period
    agent: str | None = None
    room_id: str | None = None
    person_id: str | None = None


class Seconds(Report):
    p50: float
    p95: float


class Figures(Report):
    key: str = Field(description="The agent's name, the person's or room's id, or the date.")
    name: str
    turns: int
    failures: int
    cancelled: int
    queue_wait: Seconds | None = Field(description="From being given to the start of its last attempt.")
    first_token: Seconds | None = Field(description="From that start.")
    duration: Seconds | None = Field(description="From that start to its end.")
    input_tokens: int | None = Field(description="Null is unknown.")
    output_tokens: int | None
    cost: float | None = Field(
        description="In US dollars, of the turns whose cost is known. Null if none is."
    )
    turns_without_tokens: int
    turns_without_cost: int


class Stats(Report):
    by: Grouping
    time_zone: str
    total: Figures
    rows: list[Figures] = Field(description="Days in order, and the others with the most turns first.")


def stats(database: Database, by: Grouping, selection: Selection, limit: int) -> Stats:
    total, *rows = reports(database, Figures, *_query(by, selection, limit))
    return Stats(
        by=by, time_zone=selection.period.time_zone, total=total, rows=rows[:: -1 if by == "day" else 1]
    )


def _query(by: Grouping, selection: Selection, limit: int) -> tuple[str, list[object]]:
    """Its first row is the total."""
    chosen, parameters = all_of(
        [
            *selection.period.filters("ended_at"),
            ("agent = ?", selection.agent),
            ("room_id = ?", selection.room_id),
            (f"{_PERSON} = ?", selection.person_id),
        ]
    )
    sql = f"""
        SELECT * REPLACE (
            coalesce(key::TEXT, '') AS key,
            coalesce(if(key IS NULL, NULL, name), key::TEXT, '') AS name,
            {", ".join(map(_as_seconds, ("queue_wait", "first_token", "duration")))}
        )
        FROM (
            SELECT key, {_NAMES.get(by, "NULL::TEXT")} AS name,
                count(*) AS turns,
                count(*) FILTER (state = 'failed') AS failures,
                count(*) FILTER (state = 'cancelled') AS cancelled,
                quantile_cont(started_at - created_at, [0.5, 0.95]) AS queue_wait,
                quantile_cont(first_token_at - started_at, [0.5, 0.95]) AS first_token,
                quantile_cont(ended_at - started_at, [0.5, 0.95]) AS duration,
                sum(input_tokens) AS input_tokens,
                sum(output_tokens) AS output_tokens,
                round(sum(cost), 9) AS cost,
                count(*) FILTER (attempt > 0 AND coalesce(input_tokens, output_tokens) IS NULL)
                    AS turns_without_tokens,
                count(*) FILTER (attempt > 0 AND cost IS NULL) AS turns_without_cost
            FROM (
                SELECT *, {_KEYS[by]} AS key FROM turns
                WHERE {COUNTS} AND {chosen} AND {_IS_TASK if by == "task" else "true"}
            )
            GROUP BY ROLLUP (key)
        ) groups
        ORDER BY groups.key IS NOT NULL, {"groups.key DESC" if by == "day" else "turns DESC, groups.key"}
        LIMIT ?
    """
    return sql, [*[selection.period.time_zone] * (by == "day"), *parameters, limit + 1]


def _as_seconds(column: str) -> str:
    pair = f"{{p50: round({column}[1], 4), p95: round({column}[2], 4)}}"
    return f"if({column} IS NULL, NULL, {pair}) AS {column}"
