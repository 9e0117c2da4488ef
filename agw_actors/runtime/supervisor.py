"""Keeps the set of actors equal to the enabled agents and channels, each on a node where it can work."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import ray
from msgspec.structs import replace
from ray.exceptions import ActorAlreadyExistsError, ActorDiedError, RayError

from agw_actors.actors.agent.actor import AgentActor
from agw_actors.actors.calls import gateway_name, this_node_id
from agw_actors.actors.channel.actor import ChannelActor
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.events import SUPERVISOR, agent_topic
from agw_actors.domain.nodes import HEAD, HEAD_ACTORS, Node, place
from agw_actors.runtime.labels import node_of
from agw_actors.runtime.voice import transcribe
from agw_actors.runtime.wishes import wishes_of
from agw_actors.settings.machine import Machine
from agw_actors.usecases.leases import free_lease, void_lease
from agw_actors.usecases.nodes import report_nodes, report_stranded
from agw_actors.usecases.views import Overview, overview

_RETIRE_SECONDS = 5
_LOOK_SECONDS = 1  # Ray announces no change of its nodes.


def start_actor(actor_class: type, name: str, node: Node, *arguments: object) -> Any:
    # With no CPU claimed, a two-core laptop can hold any number of them.
    options = {"name": name, "num_cpus": 0, "max_restarts": -1, "enable_task_events": False}
    return ray.remote(actor_class).options(**options, label_selector=selector_of(node)).remote(*arguments)


def selector_of(node: Node) -> dict[str, str]:
    return {"ray.io/node-id": node.id}


def known_nodes() -> list[Node]:
    """Of each name the one that is connected, or else the last that was. The head comes first."""
    gateway, here = gateway_name(), this_node_id()
    nodes: dict[str, Node] = {}
    for info in sorted(ray.nodes(), key=lambda info: (info["Alive"], info["NodeID"])):  # type: ignore[no-untyped-call]
        node = node_of(
            info["Labels"], gateway, info["NodeID"], info["NodeManagerAddress"], alive=info["Alive"]
        )
        if node and (node.name != HEAD or node.id == here):
            nodes[node.name] = node
    return sorted(nodes.values(), key=lambda node: (node.name != HEAD, node.name))


@dataclass
class _Placed:
    actor: Any
    node: Node
    setting: str  # Its `node`, as it was.
    failure: str = ""  # Why it could not start.


class Supervisor:
    def __init__(self, ledger: LedgerClient, head: Machine, on_change: Callable[[Overview], None]) -> None:
        self._ledger = ledger
        self._head = head
        self._on_change = on_change
        self._nodes = known_nodes()
        self._placed: dict[str, _Placed] = {}
        self._stranded: dict[str, str] = {}
        self._due = asyncio.Event()
        self._tasks = asyncio.TaskGroup()

    async def serve(self, *, watch_nodes: bool) -> None:
        async with self._tasks:
            self._tasks.create_task(self._follow_ledger())
            if watch_nodes:
                self._tasks.create_task(self._watch_nodes())
            while await self._due.wait():
                self._due.clear()
                team = await self._ledger.insist(overview)
                await self._reconcile(team)
                self._on_change(replace(team, nodes=await self._report(team)))

    async def _follow_ledger(self) -> None:
        async for events in self._ledger.follow(SUPERVISOR):
            if events or self._stranded:  # The turns of a stranded agent have time limits.
                self._due.set()

    async def _watch_nodes(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            if (nodes := await asyncio.to_thread(known_nodes)) != self._nodes:
                self._nodes = nodes
                self._due.set()

    async def _reconcile(self, team: Overview) -> None:
        wishes = wishes_of(team, self._head.environment)
        settings = {agent_topic(view.settings.name): view.settings.node for view in team.agents}
        places = place(wishes, self._nodes, {topic: placed.node for topic, placed in self._placed.items()})

        def start_the_missing() -> None:
            for topic in places.keys() - self._placed.keys():
                try:
                    self._start(topic, places[topic], settings.get(topic, ""))
                except ActorAlreadyExistsError:  # Ray has yet to free its predecessor's name.
                    asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._due.set)

        start_the_missing()
        misplaced = [
            topic
            for topic, placed in self._placed.items()
            if (placed.node, placed.setting) != (places.get(topic), settings.get(topic, ""))
        ]
        await asyncio.gather(*(self._retire(topic, moves=topic in wishes) for topic in misplaced))
        start_the_missing()
        self._stranded = {topic: placed.failure for topic, placed in self._placed.items() if placed.failure}
        for topic in wishes.keys() - places.keys():
            self._stranded[topic] = f"its node {wishes[topic]} is not connected"

    async def _report(self, team: Overview) -> tuple[Node, ...]:
        nodes = tuple(replace(node, actors=self._actors_on(node)) for node in self._nodes)
        if nodes != team.nodes:
            await self._ledger.insist(report_nodes, nodes)
        if self._stranded:
            await self._ledger.insist(report_stranded, self._stranded)
        return nodes

    def _actors_on(self, node: Node) -> tuple[str, ...]:
        serves_web = node.serves_web and node.state == "connected"
        own = HEAD_ACTORS if node.name == HEAD else ("web",) * serves_web
        return (*own, *sorted(topic for topic, placed in self._placed.items() if placed.node == node))

    def _start(self, topic: str, node: Node, setting: str) -> None:
        kind, _, name = topic.partition(":")
        if kind == "agent":
            actor = start_actor(AgentActor, topic, node, name, node, self._head)
        else:
            actor = start_actor(ChannelActor, topic, node, name, node, self._head, transcribe)
        self._placed[topic] = placed = _Placed(actor, node, setting)
        if node.name != HEAD:
            self._tasks.create_task(self._notice_failure(placed))

    async def _notice_failure(self, placed: _Placed) -> None:
        """Such as on a node where AGW is not installed."""
        try:
            await placed.actor.__ray_ready__.remote()
        except ActorDiedError as error:
            if "raised in its creation task" in str(error):
                cause = str(error).strip().splitlines()[-1]
                placed.failure = f"it cannot start on node {placed.node.name}: {cause}"
                self._due.set()
        except RayError:
            pass  # Ray restarts it, or its node is gone.

    async def _retire(self, topic: str, *, moves: bool) -> None:
        placed, has_stopped = self._placed.pop(topic), False
        if moves and topic.startswith("agent:"):
            # Its turns are then not cancelled, but left to its successor.
            await self._ledger.insist(void_lease, topic)
        if placed.node in self._nodes:
            with suppress(RayError, TimeoutError):
                async with asyncio.timeout(_RETIRE_SECONDS):
                    await placed.actor.retire.remote()
                has_stopped = True
        ray.kill(placed.actor)
        if has_stopped:
            await self._ledger.insist(free_lease, topic, placed.node.holder)
        if moves:
            await self._ledger.insist(void_lease, topic)
