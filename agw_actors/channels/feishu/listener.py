"""Keeps the app connected, and acknowledges each event once the inbox has it."""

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
from agw_actors.channels.feishu.discovery import Denied, discover
from agw_actors.channels.feishu.inbound import EventReader
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.channels.protocol import Inbox, SendError, TryAgain
from agw_actors.domain.happenings import Joined
from agw_actors.domain.messages import Inbound
from agw_actors.domain.team import Status

log = logging.getLogger(__name__)

RECEIVE_TIMEOUT = 2.5  # Feishu waits three seconds for an acknowledgement.
_SCOPES_TIMEOUT = 1.0
_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 30.0


class Listener:
    def __init__(self, settings: FeishuSettings, api: Api) -> None:
        self.last_pong_at: float | None = None
        self.last_event_at: float | None = None
        self._settings = settings
        self._api = api
        self._bot_id = ""

    async def run(self, inbox: Inbox) -> NoReturn:
        inbox.report(Status("connecting"))
        pause = _FIRST_PAUSE
        while True:
            began = time.monotonic()
            try:
                await self._stay_connected(inbox)
            except (ConnectionError, TryAgain) as error:
                inbox.report(Status("connecting", str(error)))
            except (Denied, SendError) as error:
                inbox.report(Status("failed", str(error)))
            except Exception as error:
                log.exception("The connection of %s broke", self._settings.name)
                inbox.report(Status("failed", f"{type(error).__name__}: {error}"))
            # A connection that is dropped as soon as it opens counts as a failure.
            if time.monotonic() - began > _LONGEST_PAUSE:
                pause = _FIRST_PAUSE
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def _stay_connected(self, inbox: Inbox) -> NoReturn:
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
            granted, _ = await asyncio.wait_for(self._api.scopes(), _SCOPES_TIMEOUT)
            return needs.GROUP_MESSAGES not in granted
        return False
