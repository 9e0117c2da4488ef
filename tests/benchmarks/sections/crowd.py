"""A large team, and many people who watch one room."""

import asyncio
import time
from contextlib import AsyncExitStack
from statistics import median

import aiohttp
import uvloop

from tests.benchmarks import targets
from tests.benchmarks.client import AGENTS, BadTurn, next_frame, talk
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.benchmarks.timing import milliseconds
from tests.simulators.model import Reply, ScriptedModel

_CONFIGURED, _ENABLED, _SOCKETS = 200, 20, 500
_STREAM = Reply("word " * 300, chunks=300, pause=0.02)


def measure(stage: Stage) -> list[Figure]:
    with ScriptedModel(lambda _: _STREAM) as model, agw.start(stage) as system:
        gateway, alone = system.gateway, _first_token(system)
        team = [
            agw.agent_settings(stage, f"agent{number}") | {"enabled": number < _ENABLED}
            for number in range(len(AGENTS) + 1, _CONFIGURED)
        ]
        began = time.monotonic()
        gateway.api(
            "POST", "/api/team", agents=[*team, {"name": "streamer", "type": "openai", "endpoint": model.url}]
        )
        for name in ("streamer", *(agent["name"] for agent in team if agent["enabled"])):
            gateway.wait_for("agents", name, "online")
        online = time.monotonic() - began
        status = median(milliseconds(gateway.api, "GET", "/api/status") for _ in range(9))
        in_team = _first_token(system)
        stage.say(f"  {_SOCKETS} sockets")
        spread, overrun, beside = uvloop.run(_watch(system))
    return [
        Figure(f"Adding agents up to {_CONFIGURED}, until {_ENABLED} are online (s)", {"AGW": online}),
        Figure(f"The status of {_CONFIGURED} agents (ms)", {"AGW": status}),
        targets.LARGE_TEAM.measured(in_team / alone),
        targets.CROWD_SPREAD.measured(spread),
        Figure(f"An answer to {_SOCKETS} sockets, over its length at the model", {"AGW": overrun}),
        Figure("First token in another room meanwhile, p50 (ms)", {"AGW": beside}),
    ]


def _first_token(system: agw.Agw) -> float:
    talk(system, turns=20)
    return median(timing for _ in range(10) for timing in talk(system).first_tokens)


async def _watch(system: agw.Agw) -> tuple[float, float, float]:
    gateway, room = system.gateway, system.gateway.new_room()
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)))
        sockets = [await stack.enter_async_context(system.following(http, room)) for _ in range(_SOCKETS)]
        began = time.perf_counter()
        await asyncio.to_thread(gateway.say, "@streamer go", room)
        watching = asyncio.gather(*map(_arrivals, sockets))
        beside = await asyncio.to_thread(talk, system, turns=40)
        arrivals = await watching
    spreads = [max(moments) - min(moments) for moments in zip(*arrivals, strict=True)]
    seconds = max(moments[-1] for moments in arrivals) - began
    return median(spreads) * 1_000, seconds / (_STREAM.chunks * _STREAM.pause), median(beside.first_tokens)


async def _arrivals(socket: aiohttp.ClientWebSocketResponse) -> list[float]:
    moments, text = [], ""
    while (frame := await next_frame(socket))["type"] != "request_ended":
        if frame["type"] == "agent_event" and frame["data"]["kind"] == "text":
            moments.append(time.perf_counter())
            text += frame["data"]["text"]
    if text != _STREAM.text:
        raise BadTurn(f"a socket got {len(text)} characters of {len(_STREAM.text)}")
    return moments
