from typing import Any

from fastapi import APIRouter

from agw_actors.domain.errors import NotFound
from agw_actors.domain.team import Agent
from agw_actors.usecases import team
from serve_app.routers.paging import Page
from serve_app.schemas import Done
from serve_app.team_schemas import AgentOut, writable
from serve_app.web import TheWeb

router = APIRouter(prefix="/api/agents", tags=["agents"])


@router.get("")
async def list_agents(page: Page, web: TheWeb) -> list[AgentOut]:
    return page.of((await web.status()).agents, lambda agent: agent.name)


@router.post("")
async def add_agent(agent: Agent, web: TheWeb) -> AgentOut:
    await web.ledger.run(team.add_agent, agent.model_dump())
    return await get_agent(agent.name, web)


@router.get("/{name}/config")
async def get_agent(name: str, web: TheWeb) -> AgentOut:
    """Secrets are masked."""
    for agent in (await web.status()).agents:
        if agent.name == name:
            return agent
    raise NotFound(f"There is no agent called {name[:80]!r}.")


@router.put("/{name}")
async def change_agent(name: str, changes: dict[str, Any], web: TheWeb) -> AgentOut:
    """Changes just the fields given. A masked secret stays as it is; null restores a default."""
    await web.ledger.run(team.change_agent, name, writable(changes))
    return await get_agent(name, web)


@router.delete("/{name}")
async def remove_agent(name: str, web: TheWeb) -> Done:
    await web.ledger.run(team.remove_agent, name)
    return Done()
