"""The API of a home whose gateway is stopped, served from inside the command, with no Ray and no port."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from agw_actors.actors.agent.link import Link
from agw_actors.actors.channel.service import ChannelService
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.service import Ledger
from agw_actors.domain.team import Status
from agw_actors.runtime.processes import Offspring
from agw_actors.settings.config import ConfigFile
from agw_actors.settings.home import Home
from agw_actors.settings.machine import Machine
from agw_actors.settings.running import exclusive_use
from agw_actors.usecases.agent_reports import configuration_of
from agw_actors.usecases.configuration import web_settings
from cli.api import Send
from serve_app.app import build_app
from serve_app.web import Web

_LOCK_SECONDS = 15


@contextmanager
def stopped_home(home: Home) -> Iterator[Send]:
    with exclusive_use(home, _LOCK_SECONDS), asyncio.Runner() as runner:
        Offspring(home).end()  # A killed gateway's ledger may still hold the database.
        config_file = ConfigFile(home)
        config = config_file.load()
        ledger = Ledger(config_file, config)

        async def call_actor(topic: str, method: str, *_: object) -> Status | list[str]:
            name = topic.partition(":")[2]
            if method == "examine":
                return await ChannelService(name, web.ledger, print).examine()
            if method != "test":
                raise ConnectionError
            configured = await web.ledger.run(configuration_of, name)
            link = Link(configured.agent, Machine(home, os.environ), configured.secret_variables)
            try:
                return await link.test()
            finally:
                await link.backend.close()

        web = Web(LedgerClient(ledger), config.api.port, call_actor)
        client = httpx.AsyncClient(transport=httpx.ASGITransport(build_app(web)), base_url="http://localhost")

        def send(method: str, target: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, bytes]:
            response = runner.run(client.request(method, target, content=body, headers=headers))
            return response.status_code, response.content

        try:
            web.settings = runner.run(web.ledger.run(web_settings))
            yield send
        finally:
            runner.run(ledger.close())
