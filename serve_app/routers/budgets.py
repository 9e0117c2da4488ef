import secrets
from typing import Literal, Self

from fastapi import APIRouter
from pydantic import Field

from agw_actors.domain.budgets import Measure, Scope
from agw_actors.usecases import caps
from serve_app.routers.paging import Page
from serve_app.schemas import Schema
from serve_app.web import TheWeb, Web

router = APIRouter(prefix="/api/budgets", tags=["budgets"])


class BudgetOut(Schema):
    id: str
    scope: Scope
    name: str = Field(description="The request's id, or the task's or the agent's name.")
    measure: Measure
    spent: float
    cap: float
    next_cap: float = Field(description="What it is raised to if no cap is given.")
    state: Literal["ok", "warning", "spent"]
    held_turns: int

    @classmethod
    def of(cls, view: caps.BudgetView) -> Self:
        budget = view.budget
        return cls(
            id=budget.id,
            scope=budget.account.scope,
            name=view.name,
            measure=budget.measure,
            spent=round(budget.spent, 9),
            cap=budget.cap,
            next_cap=round(budget.next_cap, 9),
            state=budget.state,
            held_turns=view.held_turns,
        )


class RaiseIn(Schema):
    id: str
    cap: float | None = Field(None, gt=0, le=10**15)


@router.get("")
async def list_budgets(page: Page, web: TheWeb) -> list[BudgetOut]:
    """Today's, and those of the tasks and requests that have open turns."""
    return page.of(await _budgets(web), lambda budget: budget.id)


@router.post("/raise")
async def raise_cap(wanted: RaiseIn, web: TheWeb) -> list[BudgetOut]:
    """For that day, task or request alone. The work that it held goes on."""
    await web.ledger.run(caps.raise_from_web, secrets.token_hex(16), wanted.id, wanted.cap)
    return await _budgets(web)


async def _budgets(web: Web) -> list[BudgetOut]:
    return [BudgetOut.of(view) for view in await web.ledger.run(caps.list_budgets)]
