from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Path
from pydantic import Field

from agw_actors.domain.reviews import Risk
from agw_actors.store.audit import audit_page
from agw_actors.store.changes import files_of_turn
from agw_actors.store.messages import NEWEST
from agw_actors.usecases.changes import state_of_changes
from serve_app.door import TheVisitor, for_members
from serve_app.routers.paging import Limit, RowId
from serve_app.schemas import FileChangeOut, Schema
from serve_app.web import TheWeb

router = APIRouter(prefix="/api", tags=["guardian"])


class FileDiff(FileChangeOut):
    diff: str | None = Field(description="Null outside the snapshots, and past a million characters a turn.")


class ChangesOut(Schema):
    state: Literal["applied", "undone"]
    files: list[FileDiff] = Field(description="The first 1,000.")


class AuditOut(Schema):
    id: int
    created_at: datetime
    task_id: str = Field(validation_alias="room_id")
    agent: str
    turn_id: int
    kind: Literal["review", "approval", "undo", "redo"]
    outcome: str
    who: str
    who_id: str | None = Field(description="The platform's id of a person.")
    what: str
    why: str
    risk: Risk | None
    rule: str | None
    question_id: int | None


@router.get("/turns/{turn_id}/changes")
@for_members
async def get_changes(
    turn_id: Annotated[int, Path(ge=0, le=NEWEST)], visitor: TheVisitor, web: TheWeb
) -> ChangesOut:
    """The message `/undo <turn_id>` takes them back."""
    state = await web.ledger.run(state_of_changes, turn_id, visitor)
    files = [
        FileDiff(path=file.change.path, kind=file.change.kind, outside=file.change.outside, diff=file.diff)
        for file in await web.ledger.read(files_of_turn, turn_id)
    ]
    return ChangesOut(state=state, files=files)


@router.get("/audit")
async def list_audit(
    web: TheWeb,
    limit: Limit = 100,
    before: RowId = None,
    task_id: str | None = None,
    agent: str | None = None,
) -> list[AuditOut]:
    """Reviews, approvals, undos and redos: the last `limit` before the entry `before`, oldest first."""
    entries = await web.ledger.read(
        audit_page, before=NEWEST if before is None else before, limit=limit, room_id=task_id, agent=agent
    )
    return [AuditOut.model_validate(entry) for entry in entries]
