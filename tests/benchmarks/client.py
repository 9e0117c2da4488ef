"""The one client. Every system gets the same users and words, the same clock and the same check."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass
from typing import Protocol

import aiohttp
import uvloop

from tests.benchmarks.figures import Column
from tests.simulators.model import BENCHMARK_REPLY

AGENTS = ("coder", "writer", "reviewer")
# Short enough that no system trims the history, so all send the model the same conversation.
TURNS_PER_ROOM = 10
_TURN_SECONDS = 60
_REST_SECONDS = 0.1  # So that the work that follows one system's turn is not timed as the next one's.

# Sends a message, yields the answer's text as it comes, and stops once the turn has ended.
Ask = Callable[[str], AsyncIterator[str]]


class System(Protocol):
    def new_room(self, http: aiohttp.ClientSession) -> AbstractAsyncContextManager[Ask]: ...


class BadTurn(Exception):
    """A turn was refused, failed or gave the wrong answer, so the run's figures would mean nothing."""


@dataclass(frozen=True)
class Timing:
    """In milliseconds, from sending the message."""

    first_token: float
    end: float


@dataclass(frozen=True)
class Round:
    first_tokens: list[float]  # In milliseconds, one for each turn.
    seconds: float


def talk(system: System, *, users: int = 1, turns: int = TURNS_PER_ROOM) -> Round:
    """Each user has a new room, and writes again as soon as a turn has ended. Connecting is not timed."""
    return uvloop.run(_talk(system, users, turns))


def talk_steadily(
    system: System,
    after_spell: Callable[[list[float]], None],
    *,
    users: int,
    pause: float,
    spells: list[float],
) -> None:
    """Each user stays in one room, and writes every `pause` seconds. It is told each spell's first tokens."""
    uvloop.run(_talk_steadily(system, after_spell, users, pause, spells))


def alternate(
    systems: dict[Column, System], agent: str, *, turns: int = TURNS_PER_ROOM
) -> dict[Column, list[float]]:
    """One user says each message to every system, in a new room of each. Gives whole turns, in ms."""
    return uvloop.run(_alternate(systems, agent, turns))


async def next_frame(socket: aiohttp.ClientWebSocketResponse) -> dict:
    message = await socket.receive()
    if message.type != aiohttp.WSMsgType.TEXT:
        raise BadTurn(f"the socket gave {message}")
    return message.json()


async def _talk(system: System, users: int, turns: int) -> Round:
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(aiohttp.ClientSession())
        rooms = [await stack.enter_async_context(system.new_room(http)) for _ in range(users)]
        began = time.perf_counter()
        timings = await asyncio.gather(*(_converse(ask, user, turns) for user, ask in enumerate(rooms)))
        return Round([timing for of_user in timings for timing in of_user], time.perf_counter() - began)


async def _converse(ask: Ask, user: int, turns: int) -> list[float]:
    agent = AGENTS[user % len(AGENTS)]
    return [(await _take_turn(ask, agent, number)).first_token for number in range(turns)]


async def _talk_steadily(system: System, after_spell, users: int, pause: float, spells: list[float]) -> None:
    async def converse(ask: Ask, user: int, seconds: float) -> list[float]:
        began, timings = time.perf_counter() + pause * user / users, []
        for number in range(round(seconds / pause)):
            await asyncio.sleep(began + number * pause - time.perf_counter())
            timings.append((await _take_turn(ask, AGENTS[user % len(AGENTS)], number)).first_token)
        return timings

    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(aiohttp.ClientSession())
        rooms = [await stack.enter_async_context(system.new_room(http)) for _ in range(users)]
        for seconds in spells:
            timings = await asyncio.gather(*(converse(ask, user, seconds) for user, ask in enumerate(rooms)))
            after_spell([timing for of_user in timings for timing in of_user])


async def _alternate(systems: dict[Column, System], agent: str, turns: int) -> dict[Column, list[float]]:
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(aiohttp.ClientSession())
        rooms = {name: await stack.enter_async_context(each.new_room(http)) for name, each in systems.items()}
        timings = {name: [] for name in rooms}
        for number in range(turns):
            for name, ask in rooms.items():
                await asyncio.sleep(_REST_SECONDS)
                timings[name].append((await _take_turn(ask, agent, number)).end)
        return timings


async def _take_turn(ask: Ask, agent: str, number: int) -> Timing:
    message = f"@{agent} This is message {number}."
    async with asyncio.timeout(_TURN_SECONDS):
        sent = time.perf_counter()
        pieces = [(piece, time.perf_counter()) async for piece in ask(message) if piece]
        ended = time.perf_counter()
    answer = "".join(piece for piece, _ in pieces)
    if answer.strip() != BENCHMARK_REPLY.text.strip():
        raise BadTurn(f"the answer to {message!r} was {answer!r}")
    _, first_came = pieces[0]
    return Timing((first_came - sent) * 1000, (ended - sent) * 1000)
