"""A channel without Ray: keeps a connection that fits its settings, for as long as it has the lease."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

from agw_actors.actors.channel.connection import Connection
from agw_actors.actors.channel.line import Line
from agw_actors.actors.channel.voice_notes import Transcribe, VoiceNotes
from agw_actors.actors.lease import LEASE_SECONDS, Term, acquire
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.channels.protocol import Channel, Examines, Inherits, SendError
from agw_actors.channels.registry import channel_type
from agw_actors.domain.errors import Invalid
from agw_actors.domain.events import Event, Missed, Reconnect, channel_topic
from agw_actors.domain.nodes import HEAD
from agw_actors.domain.team import ChannelSettings, Status, validated
from agw_actors.settings.machine import Machine
from agw_actors.settings.variables import filled_in, masked
from agw_actors.store.tables import Lease
from agw_actors.usecases.channel_reports import OpenPosts, report_connection, resume_channel, settings_of

log = logging.getLogger(__name__)


class ChannelService:
    def __init__(
        self,
        name: str,
        ledger: LedgerClient,
        show_state: Callable[[str], None],
        transcribe: Transcribe | None = None,
        machine: Machine | None = None,
    ) -> None:
        self._name = name
        self._ledger = ledger
        self._show_state = show_state
        self._machine = machine
        self._voice_notes = VoiceNotes(ledger, transcribe)
        self._line: Line | None = None
        self._last_channel: Channel | None = None
        self._disconnected = asyncio.Event()
        self._is_retiring = False

    async def serve(self) -> None:
        """Runs until another actor has taken the lease."""
        topic = channel_topic(self._name)
        lease = await acquire(self._ledger, topic, self._machine.holder if self._machine else HEAD)
        while not self._is_retiring:
            async with aclosing(self._ledger.follow(topic)) as feed:
                await anext(feed)  # From here on, nothing is missed.
                work = await self._ledger.insist(resume_channel, lease)
                await self._connect(lease, work, _while_in_touch(feed, lambda: self._is_retiring))
        await asyncio.Future()  # An exit would make Ray start it again.

    async def retire(self) -> None:
        """Closes its connection, within one poll. What it has not sent is in the outbox."""
        self._is_retiring = True
        if self._line:
            await self._disconnected.wait()

    async def examine(self) -> list[str]:
        """What is wrong with the bot's set-up on its platform. This works without `serve`, too."""
        try:
            if self._line:
                settings, channel = self._line.settings, self._line.channel
            else:
                settings, channel = self._adapter_for(await self._ledger.run(settings_of, self._name))
        except Invalid as error:
            return [str(error)]
        try:
            return await channel.examine() if isinstance(channel, Examines) else []
        except SendError as error:
            return [masked(str(error), settings)]

    async def _connect(self, lease: Lease, work: OpenPosts, events: AsyncIterator[Event]) -> None:
        try:
            settings, channel = self._adapter_for(work.settings)
        except Invalid as error:
            await self._ledger.insist(report_connection, lease, Status("failed", str(error)))
        else:
            if settings.enabled:
                await self._stay_connected(Line(settings, channel, self._ledger, lease), work, events)
                return
        async for _ in events:  # There is nothing to do until the settings change.
            pass

    async def _stay_connected(self, line: Line, work: OpenPosts, events: AsyncIterator[Event]) -> None:
        if self._last_channel and isinstance(line.channel, Inherits):
            line.channel.inherit(self._last_channel)
        self._line, self._last_channel = line, line.channel
        self._disconnected.clear()
        try:
            await Connection(line, self._voice_notes, self._show_state).serve(work, events)
        finally:
            self._line = None
            self._disconnected.set()

    def _adapter_for(self, fields: dict[str, Any]) -> tuple[ChannelSettings, Channel]:
        adapter = channel_type(fields["type"])
        variables = self._machine.variables if self._machine else os.environ
        settings = filled_in(validated(adapter.settings_type, fields), variables)
        return settings, adapter(settings)


async def _while_in_touch(
    feed: AsyncIterator[list[Event]], is_retiring: Callable[[], bool]
) -> AsyncIterator[Event]:
    """Ends when the connection must be closed: the settings changed, or a successor may have the lease."""
    term = Term()
    while not is_retiring():
        try:
            async with asyncio.timeout_at(term.renew()):
                events = await anext(feed)
        except TimeoutError:
            log.warning("The ledger has not answered for %s s. Closing the connection.", LEASE_SECONDS)
            return
        for event in events:
            if isinstance(event, Missed | Reconnect):
                return
            yield event
