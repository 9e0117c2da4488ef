"""The web app as a Ray Serve deployment.

Serve places the replica, checks its health and restarts it. The replica listens on the port itself.
Serve's proxy would cost a process and a hop for every frame, and neither it nor Serve's direct ingress
pushes back on a fast sender or bounds what it holds for a slow reader.
"""

import asyncio
from typing import Any

from ray import serve

from agw_actors.actors.calls import Remote
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.settings.address import listen_on
from agw_actors.settings.config import Api
from agw_actors.settings.home import Home
from serve_app.listener import Listener
from serve_app.web import Web


async def _call_actor(name: str, method: str, *arguments: object) -> Any:
    return await (await asyncio.to_thread(Remote, name)).call(method, *arguments)


class WebReplica:
    async def __init__(self, home: Home, api: Api, dashboard_url: str | None) -> None:  # type: ignore[misc]
        web = Web(LedgerClient(RemoteLedger()), api.port, _call_actor, dashboard_url)
        self._listener = Listener(web, listen_on(api))
        self._process = Process("web", home)
        self._process.run(self._listener.serve())
        await web.ready.wait()

    async def stop(self) -> None:
        await self._listener.stop()


def web_application(home: Home, api: Api, dashboard_url: str | None) -> serve.Application:
    deployment = serve.deployment(
        name="web",
        ray_actor_options={"num_cpus": 0},
        health_check_period_s=1,
        graceful_shutdown_wait_loop_s=0,
        logging_config={"enable_access_log": False},
    )(WebReplica)
    return deployment.bind(home, api, dashboard_url)
