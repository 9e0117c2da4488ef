"""Setting a channel up by QR code.

A scan outlives the page that began it: a phone leaves the page to open the code, and the secret of the
app that it creates is given only once.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from pydantic import Field

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.channels.protocol import Registers
from agw_actors.channels.registry import channel_type, planned_settings, register, settings_type_of
from agw_actors.domain.errors import Conflict, Invalid, NotFound, Refused
from agw_actors.domain.team import ChannelSettings
from agw_actors.usecases import team, views
from serve_app.schemas import Schema

_MOST_SCANS = 20


class Scan(Schema):
    state: Literal["asking", "waiting", "number", "added", "failed"] = Field(
        "asking", description="With `number`, it waits for the one that the phone shows."
    )
    url: str = Field("", description="What the QR code holds.")
    detail: str = ""


class _Page:
    """The scanner, as the page's polling shows them."""

    def __init__(self) -> None:
        self.scan = Scan()
        self.numbers: asyncio.Queue[str] = asyncio.Queue(1)

    def show_code(self, url: str, seconds: int) -> None:
        self.scan.state, self.scan.url = "waiting", url

    async def ask_number(self) -> str:
        self.scan.state = "number"
        return await self.numbers.get()


class Scans:
    def __init__(self, ledger: LedgerClient) -> None:
        self._ledger = ledger
        self._scans: dict[str, tuple[_Page, asyncio.Task[None]]] = {}  # By the channel's name, oldest first.

    async def begin(self, channel: ChannelSettings) -> Scan:
        """Whatever could be refused is refused now, before there is a secret to lose."""
        adapter = channel_type(channel.type)
        planned = planned_settings(adapter.settings_type, channel.model_dump())
        if not isinstance(adapter, Registers):
            raise Invalid(f"A channel of type {channel.type} cannot be set up by QR code.")
        if any(
            other.settings.name == channel.name for other in (await self._ledger.run(views.overview)).channels
        ):
            raise Conflict(f"There is already a channel called {channel.name}.")
        self._forget(channel.name)
        if len(self._scans) >= _MOST_SCANS:
            self._forget(next(iter(self._scans)))
        page = _Page()
        self._scans[channel.name] = (page, asyncio.create_task(self._run(page, adapter, planned, channel)))
        return page.scan

    async def get(self, name: str) -> Scan:
        return self._page(name).scan

    async def give_number(self, name: str, number: str) -> Scan:
        page = self._page(name)
        if page.scan.state != "number":
            raise Conflict("No number is asked for.")
        page.scan.state = "waiting"
        page.numbers.put_nowait(number.strip())
        return page.scan

    def _page(self, name: str) -> _Page:
        if name not in self._scans:
            raise NotFound("This QR code is no longer watched. Ask for a new one.")
        return self._scans[name][0]

    def _forget(self, name: str) -> None:
        if name in self._scans:
            self._scans.pop(name)[1].cancel()

    async def _run(
        self, page: _Page, adapter: Registers, planned: ChannelSettings, given: ChannelSettings
    ) -> None:
        scan = page.scan
        try:
            fields: dict[str, Any] = given.model_dump() | await register(adapter, planned, page)
            await asyncio.shield(self._ledger.insist(team.add_channel, fields, settings_type_of))
            scan.state = "added"
        except Refused as refusal:
            scan.state, scan.detail = "failed", str(refusal)


class ScansOfHead(Scans):
    """For a replica on another node. Any replica may get the page's next poll, so the head's keeps all."""

    def __init__(self, call: Callable[..., Awaitable[Scan]]) -> None:
        self._call = call

    async def begin(self, channel: ChannelSettings) -> Scan:
        return await self._call("begin", channel)

    async def get(self, name: str) -> Scan:
        return await self._call("get", name)

    async def give_number(self, name: str, number: str) -> Scan:
        return await self._call("give_number", name, number)
