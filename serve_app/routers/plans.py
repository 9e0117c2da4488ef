"""The plans that wait for a person's yes."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from agw_actors.domain.messages import storable
from agw_actors.domain.tasks import Wish
from agw_actors.usecases import plans
from agw_actors.usecases.tasks import get_task
from serve_app.door import TheAsker, for_members
from serve_app.schemas import Done, Schema
from serve_app.web import TheWeb

router = APIRouter(prefix="/api/tasks/{task_id}", tags=["tasks"])

PlanId = Annotated[int | None, Query(description="Refuse if another plan has taken this one's place.")]


class PlannedCard(Schema):
    id: int = Field(description="The number that it will have.")
    agent: str
    brief: str
    depends_on: tuple[int, ...]
    replaces: int | None


class Confirming(Schema):
    confirm: bool = Field(description="Each plan is held until somebody starts it.")


class PlanOut(Confirming):
    plan_id: int | None = Field(description="Null if no plan is held.")
    cards: list[PlannedCard]


class Revision(Schema):
    text: str = Field(pattern=r"\S", max_length=100_000, description="What the master is to change.")


@router.get("/plan")
@for_members
async def get_plan(task_id: str, web: TheWeb) -> PlanOut:
    """The plan that waits for a yes. Its cards are not on the board yet."""
    task = await web.ledger.run(get_task, task_id)
    numbered = enumerate(task.plan.cards, task.plan.first_number) if task.plan else ()
    cards = [
        PlannedCard(
            id=number, agent=card.agent, brief=card.brief, depends_on=card.depends_on, replaces=card.replaces
        )
        for number, card in numbered
    ]
    return PlanOut(confirm=task.confirm, plan_id=task.plan.id if task.plan else None, cards=cards)


@router.put("/plan")
@for_members
async def set_confirm(task_id: str, wanted: Confirming, asker: TheAsker, web: TheWeb) -> PlanOut:
    await web.ledger.run(get_task, task_id)
    command = f"(confirm plans: {'on' if wanted.confirm else 'off'})"
    await web.act(asker, task_id, command, plans.set_confirm, wanted.confirm)
    return await get_plan(task_id, web)


@router.post("/plan/start")
@for_members
async def start_plan(task_id: str, asker: TheAsker, web: TheWeb, plan_id: PlanId = None) -> Done:
    await web.ledger.run(get_task, task_id)
    await web.act(asker, task_id, "/startplan", plans.start_plan, plan_id)
    return Done()


@router.post("/plan/revise")
@for_members
async def revise_plan(
    task_id: str, revision: Revision, asker: TheAsker, web: TheWeb, plan_id: PlanId = None
) -> Done:
    """Sends it back to the master, whose next plan is held in turn."""
    await web.ledger.run(get_task, task_id)
    wish = Wish(asker, storable(revision.text).strip())
    await web.act(asker, task_id, f"/revise {wish.text}", plans.revise_plan, wish, plan_id, heard=True)
    return Done()
