import asyncio
from typing import Any

from fastapi import APIRouter

from agw_actors.domain.commands import COMMANDS
from agw_actors.domain.errors import Invalid
from agw_actors.domain.language import Language
from agw_actors.settings.config import Config
from agw_actors.settings.passwords import hashed
from agw_actors.settings.secrets import MASK
from agw_actors.usecases.configuration import change_config
from agw_actors.usecases.tasks import list_tasks
from agw_actors.usecases.views import get_room
from serve_app.door import TheVisitor, for_members
from serve_app.schemas import Done, Schema
from serve_app.team_schemas import StatusOut
from serve_app.web import TheWeb

router = APIRouter(tags=["gateway"])


class Dashboard(Schema):
    uptime_seconds: float
    dashboard_url: str | None
    channels: int
    agents: int
    tasks: int
    online: list[str]
    offline: list[str]
    disabled: list[str]


class CommandOut(Schema):
    usage: str
    help: str


@router.get("/health")
async def health(web: TheWeb) -> Done:
    """200 when AGW can take a message."""
    await web.ledger.run(get_room, "default")
    return Done()


@router.get("/api/status")
@for_members
async def get_status(visitor: TheVisitor, web: TheWeb) -> StatusOut:
    """Members and tokens get the agents' names and states alone."""
    status = await web.status()
    return status if visitor.is_admin else status.for_members()


@router.get("/api/dashboard")
async def get_dashboard(web: TheWeb) -> Dashboard:
    status = await web.status()
    return Dashboard(
        uptime_seconds=status.uptime_seconds,
        dashboard_url=status.dashboard_url,
        channels=len(status.channels),
        agents=len(status.agents),
        tasks=len(await web.ledger.run(list_tasks)),
        **{
            state: [agent.name for agent in status.agents if agent.status.state == state]
            for state in ("online", "offline", "disabled")
        },
    )


@router.get("/api/commands")
@for_members
async def list_commands(language: Language = "en") -> list[CommandOut]:
    return [CommandOut(usage=command.usage(language), help=command.help(language)) for command in COMMANDS]


@router.get("/api/config")
async def get_config(web: TheWeb) -> Config:
    return _masked(web.settings.config)


@router.put("/api/config")
async def put_config(changes: dict[str, Any], web: TheWeb) -> Config:
    """Changes just the settings given. `api.host`, `api.port` and `dashboard` apply at the next start."""
    if "admin" in changes:
        changes["admin"] = await _with_hashed_password(changes["admin"])
    web.settings = await web.ledger.run(change_config, changes)
    return _masked(web.settings.config)


async def _with_hashed_password(admin: object) -> dict[str, Any]:
    if not isinstance(admin, dict) or not isinstance(password := admin.get("password", MASK), str):
        raise Invalid("admin must be an object, and its password a string.")
    others = {key: value for key, value in admin.items() if key not in ("password", "password_hash")}
    return others if password == MASK else others | await asyncio.to_thread(hashed, password)


def _masked(config: Config) -> Config:
    admin = config.admin.model_copy(update={"password": MASK, "password_hash": MASK})
    return config.model_copy(update={"admin": admin})
