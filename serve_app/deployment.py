"""The web app as a Ray Serve deployment.

Serve places the replica, checks its health and restarts it. The replica listens on the port itself.
The head has one, and so has each node that joined with `--web`.

Serve's proxy would cost a process and a hop for every frame, and neither it nor Serve's direct ingress
pushes back on a fast sender or bounds what it holds for a slow reader.
"""

import asyncio
import pickle
from pathlib import Path
from typing import Any

from ray import serve
from ray.exceptions import RayError

from agw_actors.actors.calls import Remote, answer
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.domain.errors import Unavailable
from agw_actors.runtime.applications import WEB, handle_of
from agw_actors.settings.address import listen_on
from agw_actors.settings.config import Api
from agw_actors.settings.home import Home
from agw_actors.settings.machine import this_node
from serve_app.listener import Listener
from serve_app.scans import ScansOfHead
from serve_app.web import Web

_HEAD_SECONDS = 15


async def _call_actor(name: str, method: str, *arguments: object) -> Any:
    return await (await asyncio.to_thread(Remote, name)).call(method, *arguments)


async def _call_scans_of_head(method: str, *arguments: object) -> Any:
    try:
        async with asyncio.timeout(_HEAD_SECONDS):
            result = pickle.loads(
                await (await handle_of(WEB)).scans.remote(pickle.dumps((method, arguments)))
            )
    except (RayError, TimeoutError):
        raise Unavailable("The head's web app does not answer.") from None
    if isinstance(result, Exception):
        raise result
    return result


class WebReplica:
    async def __init__(self, home: Home, api: Api, dashboard_url: str | None) -> None:  # type: ignore[misc]
        # The head's port names the cookie, which must be the same on every replica.
        self._web = web = Web(LedgerClient(RemoteLedger()), api.port, _call_actor, dashboard_url)
        if joined := this_node():
            home, api = Home(Path(joined["home"])), Api(**joined["api"])
            web.scans = ScansOfHead(_call_scans_of_head)
        self._listener = Listener(web, listen_on(api))
        self._process = Process("web", home)
        self._process.run(self._listener.serve())
        await web.ready.wait()

    async def scans(self, request: bytes) -> bytes:
        return await answer(self._web.scans, request)

    async def stop(self) -> None:
        await self._listener.stop()


def web_application(
    home: Home, api: Api, dashboard_url: str | None, labels: dict[str, str]
) -> serve.Application:
    deployment = serve.deployment(
        name="web",
        ray_actor_options={"num_cpus": 0, "label_selector": labels},
        health_check_period_s=1,
        graceful_shutdown_wait_loop_s=0,
        logging_config={"enable_access_log": False},
    )(WebReplica)
    return deployment.bind(home, api, dashboard_url)
