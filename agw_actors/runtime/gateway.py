"""A running gateway: the ledger, the board, the web app and the supervisor, once Ray has started."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ray import serve

from agw_actors.actors.board.actor import BoardActor
from agw_actors.actors.ledger.actor import LedgerActor
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import LEDGER, RemoteLedger
from agw_actors.domain.events import BOARD
from agw_actors.runtime.supervisor import Supervisor, start_actor
from agw_actors.runtime.voice import VOICE
from agw_actors.settings.config import Config, ConfigFile
from agw_actors.usecases.views import Overview

_WEB_STOP_SECONDS = 0.7
_LEDGER_STOP_SECONDS = 1.2


class Gateway:
    def __init__(self, config_file: ConfigFile, config: Config) -> None:
        self._home = config_file.home
        # Ray ends an actor when its handle is dropped.
        self._ledger_actor = start_actor(LedgerActor, LEDGER, config_file, config, time.time())
        self._board_actor = start_actor(BoardActor, BOARD, self._home)
        self._ledger = RemoteLedger()
        self._web: Any = None
        self.ledger = LedgerClient(self._ledger)

    async def start_serving(self, web: serve.Application, voice: serve.Application) -> None:
        def deploy() -> Any:
            logging.getLogger("ray.serve").disabled = True
            serve.start(proxy_location="Disabled")
            targets = [serve.RunTarget(web, "agw", None), serve.RunTarget(voice, VOICE, None)]
            return serve.run_many(targets)[0]

        self._web = await asyncio.to_thread(deploy)

    async def supervise(self, environment: dict[str, str], on_change: Callable[[Overview], None]) -> None:
        await Supervisor(self.ledger, self._home, environment, on_change).serve()

    async def close(self) -> None:
        """Stops accepting, then closes the database. Running turns are picked up at the next start."""
        with suppress(Exception):
            async with asyncio.timeout(_WEB_STOP_SECONDS):
                await self._web.stop.remote()
        with suppress(Exception):
            async with asyncio.timeout(_LEDGER_STOP_SECONDS):
                await self._ledger.close()
