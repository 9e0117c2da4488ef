"""Reading the audit trail."""

from agw_actors.domain.reviews import AuditEntry
from agw_actors.store.database import Database


def audit_page(
    database: Database, *, before: int, limit: int, room_id: str | None = None, agent: str | None = None
) -> list[AuditEntry]:
    """The last `limit` entries before that one, oldest first."""
    chosen = "id < ? AND room_id = coalesce(?, room_id) AND agent = coalesce(?, agent)"
    sql = f"FROM audit WHERE {chosen} ORDER BY id DESC LIMIT ?"
    return database.rows(AuditEntry, sql, [before, room_id, agent, limit])[::-1]
