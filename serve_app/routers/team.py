from typing import Any

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from agw_actors.channels.registry import settings_type_of
from agw_actors.usecases.team import apply_team
from serve_app.schemas import Schema
from serve_app.team_schemas import writable
from serve_app.web import TheWeb

router = APIRouter(prefix="/api/team", tags=["agents", "channels"])


class Team(Schema):
    model_config = ConfigDict(extra="forbid")

    agents: list[dict[str, Any]] = Field(default_factory=list)
    channels: list[dict[str, Any]] = Field(default_factory=list)


@router.post("")
async def apply(team: Team, web: TheWeb) -> list[str]:
    """Adds or changes these agents and channels, all or none, and says what it did."""
    agents, channels = ([writable(fields) for fields in entries] for entries in (team.agents, team.channels))
    return await web.ledger.run(apply_team, agents, channels, settings_type_of)
