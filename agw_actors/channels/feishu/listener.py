"""Connects the app, and acknowledges each event once the inbox has it."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial
from typing import NoReturn

from msgspec.structs import replace

from agw_actors.channels.feishu import needs
from agw_actors.channels.feishu.api import Api
from agw_actors.channels.feishu.connection import Answer, Connection
from agw_actors.channels.feishu.discovery import discover
from agw_actors.channels.feishu.inbound import EventReader
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.channels.protocol import Inbox, SendError
from agw_actors.domain.happenings import Joined
from agw_actors.domain.messages import Inbound
from agw_actors.domain.team import Status

log = logging.getLogger(__name__)

RECEIVE_TIMEOUT = 2.5  # Feishu waits three seconds for an acknowledgement.
_SCOPES_TIMEOUT = 1.0


class Listener:
    def __init__(self, settings: FeishuSettings, api: Api) -> None:
        self.last_pong_at: float | None = None
        self.last_event_at: float | None = None
        self._settings = settings
        self._api = api
        self._bot_id = ""

    async def stay_connected(self, inbox: Inbox) -> NoReturn:
        endpoint = await discover(self._settings)
        self._bot_id = self._bot_id or await self._api.bot_id()
        reader = EventReader(self._settings, self._bot_id, lambda: endpoint.epoch + time.monotonic())
        connection = Connection(endpoint, partial(self._hand_over, reader, inbox), self._note_pong)
        await connection.run(on_open=lambda: inbox.report(Status("connected")))

    def _note_pong(self) -> None:
        self.last_pong_at = time.time()

    async def _hand_over(self, reader: EventReader, inbox: Inbox, event: bytes) -> Answer:
        """Messages keep their order, because nothing is awaited before the inbox has them."""
        self.last_event_at = time.time()
        try:
            arrival = reader.read(event)
        except Exception as error:
            # Acknowledged all the same: it would be no more readable when it came again.
            log.warning("Dropped a Feishu event that cannot be read: %r", error)
            return None
        async with asyncio.timeout(RECEIVE_TIMEOUT):
            if isinstance(arrival, Joined):
                arrival = replace(arrival, hears_only_mentions=await self._hears_only_mentions())
            if isinstance(arrival, Inbound):
                await inbox.receive(arrival)
            elif arrival and (toast := await inbox.notice(arrival)):
                return {"toast": {"type": "info", "content": toast}}
        return None

    async def _hears_only_mentions(self) -> bool:
        with suppress(SendError, TimeoutError):
            async with asyncio.timeout(_SCOPES_TIMEOUT):
                granted, _ = await self._api.scopes()
            return needs.GROUP_MESSAGES not in granted
        return False
