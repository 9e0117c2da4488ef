"""A schedule's runs, and what came of each."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from agw_actors.domain.schedules import Skip
from agw_actors.store.analytics.reports import Report, reports
from agw_actors.store.analytics.traces import DELIVERIES
from agw_actors.store.database import Database


class RunReport(Report):
    id: int
    schedule_id: int
    due_at: datetime
    ran_at: datetime = Field(description="When the message was posted, or the run was skipped.")
    skipped: Skip | None
    request_id: int | None
    delivery: Literal["waiting", "delivered", "failed", "no_answer"] | None = Field(
        description="Of its answers: to each of their chats, or in a room that has none, to the transcript."
    )
    delivered_at: datetime | None


def runs_of(database: Database, schedule_id: int, *, before: int, limit: int) -> list[RunReport]:
    chosen = "schedule_id = ? AND id < ? ORDER BY id DESC LIMIT ?"
    return _runs(database, chosen, [schedule_id, before, limit])


def last_runs(database: Database) -> dict[int, RunReport]:
    """By schedule."""
    chosen = (
        "schedule_id IN (SELECT id FROM schedules WHERE state != 'removed') "
        "AND id IN (SELECT max(id) FROM schedule_runs GROUP BY schedule_id)"
    )
    return {run.schedule_id: run for run in _runs(database, chosen, [])}


def _runs(database: Database, chosen: str, parameters: list[object]) -> list[RunReport]:
    sql = f"""
        WITH runs AS MATERIALIZED (FROM schedule_runs WHERE {chosen}),
        work AS (
            SELECT request_id, bool_or(ended_at IS NULL) AS is_open FROM turns
            WHERE request_id IN (SELECT request_id FROM runs) GROUP BY 1
        ),
        answers AS MATERIALIZED (  -- AGW itself answers a command, and that has no turns.
            SELECT id, request_id, created_at FROM messages WHERE request_id IN (SELECT request_id FROM runs)
            AND (role = 'agent' OR (role = 'system' AND request_id NOT IN (SELECT request_id FROM work)))
        ),
        wanted AS (SELECT id FROM answers),
        arrivals AS (
            SELECT request_id, list(state) AS states, max(coalesce(since, created_at)) AS last_at
            FROM answers LEFT JOIN ({DELIVERIES}) ON message_id = id GROUP BY 1
        )
        SELECT runs.*,
            CASE
                WHEN skipped IS NOT NULL THEN NULL
                WHEN list_contains(states, 'failed') THEN 'failed'
                WHEN is_open OR list_contains(states, 'waiting') THEN 'waiting'
                WHEN states IS NULL THEN 'no_answer'
                ELSE 'delivered'
            END AS delivery,
            if(delivery = 'delivered', last_at, NULL) AS delivered_at
        FROM runs LEFT JOIN work USING (request_id) LEFT JOIN arrivals USING (request_id)
        ORDER BY runs.id
    """
    return reports(database, RunReport, sql, parameters)
