"""What became of a message: why it woke whom, their turns, and whether the answers reached their chats."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from agw_actors.domain.commands import parse_command
from agw_actors.domain.errors import NotFound
from agw_actors.domain.messages import Role, Routed
from agw_actors.domain.turns import Purpose, TurnState
from agw_actors.store.analytics.reports import AT_PLACES, Report, reports
from agw_actors.store.database import Database

_EXCERPT = 500
_MOST_MESSAGES = 1_000

# A post goes in pieces, and has arrived once it is neither in the outbox nor given up.
DELIVERIES = """
    SELECT message_id, post->>'$.chat.channel' AS channel, 'waiting' AS state,
        created_at AS since, NULL AS cause
    FROM outbox WHERE message_id IN (FROM wanted)
    UNION ALL
    SELECT message_id, channel, 'failed', failed_at, cause FROM undelivered WHERE message_id IN (FROM wanted)
    UNION ALL
    SELECT message_id, split_part(min(id), '/', 1), 'delivered', max(sent_at), NULL FROM sent
    WHERE message_id IN (FROM wanted)
        AND post_key NOT IN (SELECT post->>'$.key' FROM outbox UNION ALL SELECT id FROM undelivered)
    GROUP BY message_id, post_key
"""


class TracedDelivery(Report):
    channel: str
    state: Literal["waiting", "delivered", "failed"]
    since: datetime
    cause: str | None


class TracedMessage(Report):
    id: int
    task_id: str
    room_name: str
    role: Role
    sender: str
    excerpt: str
    created_at: datetime
    turn_id: int | None
    routed: Routed | Literal["command"] | None = Field(description="What chose the agents that it woke.")
    ignored: str | None = Field(description="Why it woke nobody.")
    deliveries: list[TracedDelivery] = Field(description="One for each chat. The web needs none.")


class TracedTurn(Report):
    id: int
    agent: str
    purpose: Purpose
    card: int | None
    cause_id: int = Field(description="The message that gave it.")
    state: TurnState | Literal["held"]
    attempts: int
    error: str | None
    created_at: datetime
    started_at: datetime | None
    first_token_at: datetime | None
    ended_at: datetime | None
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None


class Trace(Report):
    request_id: int
    schedule_id: int | None = Field(description="The schedule that posted it.")
    messages: list[TracedMessage] = Field(description="The request, and all that was said because of it.")
    turns: list[TracedTurn]


class TurnedAway(Report):
    """A chat's message whose text was not kept."""

    id: str = Field(description="The platform's.")
    channel: str
    chat_id: str
    sender_id: str
    reason: str
    received_at: datetime


def trace_of(database: Database, message_id: int) -> Trace:
    """Of the request that the message is, or belongs to."""
    with database.snapshot():
        found = database.run("SELECT coalesce(request_id, id) FROM messages WHERE id = ?", [message_id])
        if not found:
            raise NotFound(f"There is no message {message_id}.")
        [(request_id,)] = found
        [(schedule_id,)] = database.run(
            "SELECT any_value(schedule_id) FROM schedule_runs WHERE request_id = ?", [request_id]
        )
        turns = reports(
            database,
            TracedTurn,
            "SELECT * REPLACE (if(state = 'queued' AND held_by IS NOT NULL, 'held', state) AS state), "
            "attempt AS attempts FROM turns WHERE request_id = ? ORDER BY id",
            [request_id],
        )
        messages = _messages_of(database, request_id)
    return Trace(request_id=request_id, schedule_id=schedule_id, messages=messages, turns=turns)


def turned_away(database: Database, limit: int, before: str | None = None) -> list[TurnedAway]:
    """The last `limit` before the one with that id, oldest first."""
    sql = """
        WITH listed AS (
            SELECT id[strpos(id, '/') + 1:] AS id, chat->>'channel' AS channel, chat->>'chat_id' AS chat_id,
                sender_id, reason, received_at, rowid AS place
            FROM refusals
        )
        SELECT * EXCLUDE (place) FROM listed
        WHERE $2::TEXT IS NULL OR place < (SELECT min(place) FROM listed WHERE id = $2)
        ORDER BY place DESC LIMIT $1
    """
    return reports(database, TurnedAway, sql, [limit, before])[::-1]


def _messages_of(database: Database, request_id: int) -> list[TracedMessage]:
    chosen = f"SELECT rowid FROM messages WHERE id >= $1 AND $1 IN (id, request_id) LIMIT {_MOST_MESSAGES}"
    places = [place for (place,) in database.run(chosen, [request_id])]
    sql = f"""
        WITH said AS MATERIALIZED (
            SELECT * EXCLUDE (content), left(content, {_EXCERPT}) AS excerpt FROM messages WHERE {AT_PLACES}
        ), wanted AS (SELECT id FROM said)
        SELECT said.*, room_id AS task_id, rooms.name AS room_name, coalesce(deliveries, []) AS deliveries
        FROM said JOIN rooms ON rooms.id = room_id LEFT JOIN (
            SELECT message_id, list(delivery ORDER BY since) AS deliveries
            FROM ({DELIVERIES}) delivery GROUP BY 1
        ) ON message_id = said.id
        ORDER BY said.id
    """
    messages = reports(database, TracedMessage, sql, [places])
    for message in messages:
        if message.role == "user" and not message.ignored and parse_command(message.excerpt):
            message.routed = "command"
    return messages
