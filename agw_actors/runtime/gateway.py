"""A running gateway: the ledger, the board, the web app and the supervisor, once Ray has started."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import ray
from ray import serve

from agw_actors.actors.board.actor import BoardActor
from agw_actors.actors.calls import gateway_name
from agw_actors.actors.ledger.actor import LedgerActor
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import LEDGER, RemoteLedger
from agw_actors.domain.events import BOARD
from agw_actors.runtime import labels
from agw_actors.runtime.applications import VOICE, WEB, application_name
from agw_actors.runtime.supervisor import Supervisor, known_nodes, selector_of, start_actor
from agw_actors.settings.config import Config, ConfigFile
from agw_actors.settings.machine import OWN_RAY, Machine
from agw_actors.usecases.views import Overview

Build = Callable[[dict[str, str]], serve.Application]  # For the node that has these labels.

_WEB_STOP_SECONDS = 0.7
_LEDGER_STOP_SECONDS = 1.2
_SERVE_STOP_SECONDS = 1


class Gateway:
    def __init__(self, config_file: ConfigFile, config: Config, scratch: Path) -> None:
        self._home = config_file.home
        self._head = known_nodes()[0]
        self._is_guest = gateway_name() != OWN_RAY  # In a Ray cluster that is there before and after it.
        self._found_serve = self._is_guest and _serve_is_running()
        self._serve_is_ours = self._home.run / "started-serve"  # A file, so that it outlives a crash.
        # Ray ends an actor when its handle is dropped.
        self._ledger_actor = start_actor(
            LedgerActor, LEDGER, self._head, config_file, config, time.time(), scratch
        )
        self._board_actor = start_actor(BoardActor, BOARD, self._head, self._home)
        self._ledger = RemoteLedger()
        self._web: Any = None
        self._web_nodes: asyncio.Queue[str] = asyncio.Queue()
        self._known_web_nodes: set[str] = set()
        self.ledger = LedgerClient(self._ledger)

    async def start_serving(self, web: Build, voice: Build) -> None:
        def deploy() -> Any:
            logging.getLogger("ray.serve").disabled = True
            if not self._found_serve:
                serve.start(proxy_location="Disabled")
                if self._is_guest:
                    self._serve_is_ours.touch()
            for name in self._own_applications() if self._found_serve else ():
                serve.delete(name)  # A killed gateway's.
            here = selector_of(self._head)
            builds = {WEB: web, VOICE: voice}
            targets = [
                serve.RunTarget(build(here), application_name(name), None) for name, build in builds.items()
            ]
            return serve.run_many(targets)[0]

        self._web = await asyncio.to_thread(deploy)

    async def keep_serving(self, web: Build) -> None:
        """Gives a replica to each node that asks for one. Serve starts it again whenever the node returns."""
        while node := await self._web_nodes.get():
            there = {labels.NAME: node, labels.GATEWAY: gateway_name(), labels.WEB: "yes"}
            target = serve.RunTarget(web(there), application_name(f"web-{node}"), None)
            await asyncio.to_thread(serve.run_many, [target], wait_for_applications_running=False)

    async def supervise(
        self, environment: dict[str, str], on_change: Callable[[Overview], None], *, in_cluster: bool
    ) -> None:
        def changed(team: Overview) -> None:
            for name in {node.name for node in team.nodes if node.serves_web} - self._known_web_nodes:
                self._known_web_nodes.add(name)
                self._web_nodes.put_nowait(name)
            on_change(team)

        await Supervisor(self.ledger, Machine(self._home, environment), changed).serve(watch_nodes=in_cluster)

    async def close(self) -> None:
        """Stops accepting, then closes the database. Running turns are picked up at the next start."""
        with suppress(Exception):
            async with asyncio.timeout(_WEB_STOP_SECONDS):
                await self._web.stop.remote()
        with suppress(Exception):
            async with asyncio.timeout(_LEDGER_STOP_SECONDS):
                await self._ledger.close()
        if self._is_guest:
            with suppress(Exception):
                async with asyncio.timeout(_SERVE_STOP_SECONDS):
                    await asyncio.to_thread(self._leave_serve)

    def _leave_serve(self) -> None:
        """As it was found: a Serve that AGW has started would give the next user's applications no proxy."""
        own = self._own_applications()
        if self._serve_is_ours.exists() and len(own) == len(serve.status().applications):
            self._serve_is_ours.unlink()
            serve.shutdown()  # type: ignore[no-untyped-call]
        else:
            for name in own:
                serve.delete(name, _blocking=False)

    def _own_applications(self) -> list[str]:
        return [name for name in serve.status().applications if name.endswith(application_name(""))]


def _serve_is_running() -> bool:
    actors: list[Any] = ray.util.list_named_actors(all_namespaces=True)
    return any(actor["namespace"] == "serve" for actor in actors)
