from fastapi import APIRouter
from pydantic import Field

from agw_actors.domain.messages import storable
from agw_actors.store.messages import NEWEST, page_before
from agw_actors.usecases import rules, views
from serve_app.door import TheAsker, TheVisitor, for_members
from serve_app.routers.paging import Limit, Page, RowId
from serve_app.schemas import MessageOut, RoomOut, Schema
from serve_app.web import TheWeb

router = APIRouter(prefix="/api", tags=["rooms"])


@router.get("/rooms")
@for_members
async def list_rooms(page: Page, visitor: TheVisitor, web: TheWeb) -> list[RoomOut]:
    rooms = [room for room in await web.ledger.run(views.list_rooms) if visitor.sees(room.id)]
    return [RoomOut.model_validate(room) for room in page.of(rooms, lambda room: room.id)]


@router.get("/tasks/{task_id}/messages")
@for_members
async def list_messages(
    task_id: str,
    web: TheWeb,
    limit: Limit = 100,
    before: RowId = None,
) -> list[MessageOut]:
    """Any room's last `limit` messages before the message `before`, oldest first."""
    await web.ledger.run(views.get_room, task_id)
    messages = await web.ledger.read(page_before, task_id, NEWEST if before is None else before, limit)
    return [MessageOut.of(message) for message in messages]


class RulesIn(Schema):
    text: str = Field(max_length=rules.LONGEST_RULES, description="No text clears them.")


class RulesOut(Schema):
    text: str
    set_by: str | None


@router.get("/tasks/{task_id}/rules")
@for_members
async def get_rules(task_id: str, web: TheWeb) -> RulesOut:
    """Any room's standing instructions."""
    found = await web.ledger.run(rules.rules_of, task_id)
    return RulesOut(text=found.text if found else "", set_by=found.author.person.name if found else None)


@router.put("/tasks/{task_id}/rules")
@for_members
async def set_rules(task_id: str, new: RulesIn, asker: TheAsker, web: TheWeb) -> RulesOut:
    text = storable(new.text).strip()
    await web.act(asker, task_id, f"/rules {text or 'clear'}", rules.set_rules, text)
    return await get_rules(task_id, web)
