"""The views that exports and `agw sql` show. They are a promise to users, which the tables are not."""

from typing import Literal

from msgspec import Struct

from agw_actors.store.turns import NOT_WITHDRAWN

ViewName = Literal["messages", "turns", "cards", "bindings", "approvals", "rooms"]

_NOT_DELETED = "room_id NOT IN (SELECT id FROM rooms WHERE deleted_at IS NOT NULL)"


class View(Struct, frozen=True):
    table: str
    columns: str
    shows: str = _NOT_DELETED
    room: str = "room_id"
    time: str | None = "created_at"


def _moments(*columns: str) -> str:
    return ", ".join(f"to_timestamp({column}) AS {column}" for column in columns)


VIEWS: dict[ViewName, View] = {
    "messages": View(
        "messages",
        f"""id, room_id AS task_id, role, sender, content, files, request_id, turn_id, ignored, changes,
        {_moments("created_at")}""",
    ),
    "turns": View(
        "turns",
        f"""id, room_id AS task_id, agent, request_id,
        asker->>'$.person.id' AS person_id, asker->>'$.person.name' AS person,
        purpose, card, state, attempt AS attempts, error,
        round(turns.started_at - turns.created_at, 4) AS queue_wait,
        round(turns.first_token_at - turns.started_at, 4) AS first_token,
        round(turns.ended_at - turns.started_at, 4) AS duration,
        input_tokens, output_tokens, cost, {_moments("created_at", "started_at", "ended_at")}""",
        shows=NOT_WITHDRAWN,  # A deleted task's too: they were paid for.
        time="coalesce(turns.ended_at, turns.created_at)",
    ),
    "cards": View(
        "cards",
        f"""number AS id, room_id AS task_id, agent, brief, state, depends_on::INTEGER[] AS depends_on,
        replaces, result, turn_id, {_moments("created_at")}""",
    ),
    "bindings": View("bindings", "room_id AS task_id, agent, session_id, seen_id", time=None),
    "approvals": View(
        "questions",
        f"""id, room_id AS task_id, agent, request_id, turn_id, ask->>'text' AS text, review->>'risk' AS risk,
        CASE WHEN granted THEN 'approved' WHEN NOT granted THEN 'denied'
            WHEN state = 'closed' THEN 'unanswered' ELSE 'waiting' END AS state,
        answered_by, {_moments("created_at")}""",
        shows=f"(ask->>'kind') = 'permission' AND {_NOT_DELETED}",
    ),
    "rooms": View(
        "rooms", f"id, name, kind, {_moments('created_at', 'deleted_at')}", shows="true", room="id", time=None
    ),
}
