"""A room's rules, and the plans that wait for a person's yes."""

import secrets
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from agw_actors.domain.access import Asker
from agw_actors.domain.messages import storable
from agw_actors.domain.tasks import Wish
from agw_actors.usecases import plans, rules
from agw_actors.usecases.room_actions import act_in_room
from agw_actors.usecases.tasks import get_task
from serve_app.door import TheAsker, for_members
from serve_app.schemas import Done, Schema
from serve_app.web import TheWeb, Web

router = APIRouter(prefix="/api/tasks/{task_id}", tags=["tasks"])

PlanId = Annotated[int | None, Query(description="Refuse if another plan has taken this one's place.")]


class RulesIn(Schema):
    text: str = Field(max_length=rules.LONGEST_RULES, description="No text clears them.")


class RulesOut(Schema):
    text: str
    set_by: str | None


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


@router.get("/rules")
@for_members
async def get_rules(task_id: str, web: TheWeb) -> RulesOut:
    """Any room's standing instructions."""
    found = await web.ledger.run(rules.rules_of, task_id)
    return RulesOut(text=found.text if found else "", set_by=found.author.person.name if found else None)


@router.put("/rules")
@for_members
async def set_rules(task_id: str, new: RulesIn, asker: TheAsker, web: TheWeb) -> RulesOut:
    text = storable(new.text).strip()
    await _act(web, asker, task_id, f"/rules {text or 'clear'}", rules.set_rules, text)
    return await get_rules(task_id, web)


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
    await _act(web, asker, task_id, command, plans.set_confirm, wanted.confirm)
    return await get_plan(task_id, web)


@router.post("/plan/start")
@for_members
async def start_plan(task_id: str, asker: TheAsker, web: TheWeb, plan_id: PlanId = None) -> Done:
    await web.ledger.run(get_task, task_id)
    await _act(web, asker, task_id, "/startplan", plans.start_plan, plan_id)
    return Done()


@router.post("/plan/revise")
@for_members
async def revise_plan(
    task_id: str, revision: Revision, asker: TheAsker, web: TheWeb, plan_id: PlanId = None
) -> Done:
    """Sends it back to the master, whose next plan is held in turn."""
    await web.ledger.run(get_task, task_id)
    wish = Wish(asker, storable(revision.text).strip())
    await _act(web, asker, task_id, f"/revise {wish.text}", plans.revise_plan, wish, plan_id, heard=True)
    return Done()


async def _act(
    web: Web,
    asker: Asker,
    room_id: str,
    command: str,
    action: Callable[..., object],
    *arguments: object,
    heard: bool = False,
) -> None:
    key = secrets.token_hex(16)
    if refusal := await web.ledger.run(
        act_in_room, key, asker, room_id, command, action, *arguments, heard=heard
    ):
        raise refusal
