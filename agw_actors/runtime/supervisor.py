"""Keeps the set of actors equal to the enabled agents and channels."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ray
from ray.exceptions import RayError

from agw_actors.actors.agent.actor import AgentActor
from agw_actors.actors.channel.actor import ChannelActor
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.events import SUPERVISOR, agent_topic, channel_topic
from agw_actors.runtime.voice import transcribe
from agw_actors.settings.home import Home
from agw_actors.usecases.views import Overview, overview

_RETIRE_SECONDS = 5


def start_actor(actor_class: type, name: str, *arguments: object) -> Any:
    # With no CPU claimed, a two-core laptop can hold any number of them.
    options = {"name": name, "num_cpus": 0, "max_restarts": -1, "enable_task_events": False}
    return ray.remote(actor_class).options(**options).remote(*arguments)


class Supervisor:
    def __init__(
        self,
        ledger: LedgerClient,
        home: Home,
        environment: dict[str, str],
        on_change: Callable[[Overview], None],
    ) -> None:
        self._ledger = ledger
        self._home = home
        self._environment = environment
        self._on_change = on_change
        self._actors: dict[str, Any] = {}

    async def serve(self) -> None:
        async for events in self._ledger.follow(SUPERVISOR):
            if events:
                team = await self._ledger.insist(overview)
                await self._reconcile(team)
                self._on_change(team)

    async def _reconcile(self, team: Overview) -> None:
        wanted: dict[str, tuple[type, tuple[object, ...]]] = {}
        for name in (view.settings.name for view in team.agents if view.settings.enabled):
            wanted[agent_topic(name)] = (AgentActor, (name, self._home, self._environment))
        for name in (view.settings.name for view in team.channels if view.settings.enabled):
            wanted[channel_topic(name)] = (ChannelActor, (name, self._home, transcribe))
        for topic, (actor_class, arguments) in wanted.items():
            if topic not in self._actors:
                self._actors[topic] = start_actor(actor_class, topic, *arguments)
        await asyncio.gather(*(self._retire(topic) for topic in self._actors.keys() - wanted.keys()))

    async def _retire(self, topic: str) -> None:
        actor = self._actors.pop(topic)
        with suppress(RayError, TimeoutError):
            async with asyncio.timeout(_RETIRE_SECONDS):
                await actor.retire.remote()
        ray.kill(actor)
