import asyncio
from types import SimpleNamespace

import pytest

from agw_actors.channels.protocol import SendError, StayAway, TryAgain
from agw_actors.channels.reconnecting import keep_connecting
from agw_actors.domain.team import Status


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (ConnectionError("closed"), Status("connecting", "closed")),
        (TryAgain("busy", after=5), Status("connecting", "busy")),
        (StayAway("taken over", after=5), Status("failed", "taken over")),
        (SendError("wrong secret"), Status("failed", "wrong secret")),
        (KeyError("url"), Status("failed", "KeyError: 'url'")),
    ],
)
async def test_the_status_says_why_the_connection_ended(error, status):
    async def connect(_inbox):
        raise error

    reports = asyncio.Queue()
    connecting = asyncio.create_task(keep_connecting(connect, SimpleNamespace(report=reports.put_nowait)))
    assert [await reports.get(), await reports.get()] == [Status("connecting"), status]
    connecting.cancel()


async def test_it_stops_even_if_closing_the_connection_fails():
    connected = asyncio.Event()

    async def connect(_inbox):
        connected.set()
        try:
            await asyncio.Future()
        finally:
            raise ConnectionError("reset while closing")

    connecting = asyncio.create_task(keep_connecting(connect, SimpleNamespace(report=print)))
    await connected.wait()
    connecting.cancel()
    await asyncio.wait([connecting], timeout=5)
    assert connecting.cancelled()
