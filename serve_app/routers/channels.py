from typing import Annotated, Any

from fastapi import APIRouter, Body

from agw_actors.channels.registry import settings_type_of
from agw_actors.domain.errors import NotFound
from agw_actors.domain.team import ChannelSettings
from agw_actors.usecases import team
from serve_app.routers.paging import Page
from serve_app.scans import Scan
from serve_app.schemas import Done
from serve_app.team_schemas import ChannelOut, writable
from serve_app.web import TheWeb

router = APIRouter(prefix="/api/channels", tags=["channels"])


@router.get("")
async def list_channels(page: Page, web: TheWeb) -> list[ChannelOut]:
    return page.of((await web.status()).channels, lambda channel: channel.name)


@router.post("")
async def add_channel(channel: ChannelSettings, web: TheWeb) -> ChannelOut:
    """Each type also takes settings of its own, which `GET /api/forms/channels` lists."""
    await web.ledger.run(team.add_channel, channel.model_dump(), settings_type_of)
    return await get_channel(channel.name, web)


@router.post("/scan")
async def begin_scan(channel: ChannelSettings, web: TheWeb) -> Scan:
    """Asks the platform for a QR code. Scanning it creates the bot, and adds the channel."""
    return await web.scans.begin(channel)


@router.get("/{name}/scan")
async def get_scan(name: str, web: TheWeb) -> Scan:
    return await web.scans.get(name)


@router.post("/{name}/scan")
async def give_number(
    name: str, number: Annotated[str, Body(embed=True, max_length=20)], web: TheWeb
) -> Scan:
    """For a scan that asks for the number that the phone shows."""
    return await web.scans.give_number(name, number)


@router.get("/{name}/config")
async def get_channel(name: str, web: TheWeb) -> ChannelOut:
    """Secrets are masked."""
    for channel in (await web.status()).channels:
        if channel.name == name:
            return channel
    raise NotFound(f"There is no channel called {name[:80]!r}.")


@router.put("/{name}")
async def change_channel(name: str, changes: dict[str, Any], web: TheWeb) -> ChannelOut:
    """Changes just the fields given. A masked secret stays as it is; null restores a default."""
    await web.ledger.run(team.change_channel, name, writable(changes), settings_type_of)
    return await get_channel(name, web)


@router.post("/{name}/test")
async def test_channel(name: str, web: TheWeb) -> list[str]:
    """Asks the platform what the bot lacks there. Gives each problem with its fix."""
    return await web.examine((await get_channel(name, web)).name)


@router.delete("/{name}")
async def remove_channel(name: str, web: TheWeb) -> Done:
    await web.ledger.run(team.remove_channel, name)
    return Done()
