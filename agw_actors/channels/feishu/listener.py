"""Keeps the app connected, and acknowledges each message once the inbox has it."""

import asyncio
import logging
import time
from functools import partial
from typing import NoReturn

from agw_actors.channels.feishu.api import Api
from agw_actors.channels.feishu.connection import Connection
from agw_actors.channels.feishu.discovery import Denied, discover
from agw_actors.channels.feishu.errors import Refused
from agw_actors.channels.feishu.inbound import EventReader
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.channels.protocol import Inbox, TryAgain
from agw_actors.domain.team import Status

log = logging.getLogger(__name__)

RECEIVE_TIMEOUT = 2.0  # Feishu waits three seconds for an acknowledgement.
_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 30.0


class Listener:
    def __init__(self, settings: FeishuSettings, api: Api) -> None:
        self._settings = settings
        self._api = api
        self._reader: EventReader | None = None

    async def run(self, inbox: Inbox) -> NoReturn:
        inbox.report(Status("connecting"))
        pause = _FIRST_PAUSE
        while True:
            began = time.monotonic()
            try:
                await self._stay_connected(inbox)
            except (Denied, Refused) as error:
                inbox.report(Status("failed", str(error)))
            except (ConnectionError, TryAgain) as error:
                inbox.report(Status("connecting", str(error)))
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
        if self._reader is None:
            self._reader = EventReader(self._settings.name, await self._api.bot_id())
        connection = Connection(
            endpoint, partial(_hand_over, self._reader, inbox, asyncio.get_running_loop())
        )
        await connection.run(on_open=lambda: inbox.report(Status("connected")))


def _hand_over(reader: EventReader, inbox: Inbox, host: asyncio.AbstractEventLoop, event: bytes) -> None:
    try:
        inbound = reader.read(event)
    except Exception as error:
        # Acknowledged all the same: it would be no more readable when it came again.
        log.warning("Dropped a Feishu event that cannot be read: %s", error)
        return
    if inbound is None:
        return
    receiving = asyncio.run_coroutine_threadsafe(inbox.receive(inbound), host)
    try:
        receiving.result(RECEIVE_TIMEOUT)
    except TimeoutError:
        receiving.cancel()
        raise TimeoutError(f"{inbound.id} was not stored in time; Feishu will send it again") from None
