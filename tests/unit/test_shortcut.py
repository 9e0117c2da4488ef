import asyncio
import random
import tempfile
from pathlib import Path

import pytest

from agw_actors.actors import shortcut
from agw_actors.actors.shortcut import Entrance, Shortcut
from tests.office import until


@pytest.fixture
def entrance():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # `tmp_path` may be too long for a socket.
        yield Entrance(Path(folder) / "test.sock")


@pytest.fixture
async def connect(entrance):
    """To a server that reverses each request, and holds those that begin with `hold` until `release`."""
    released = asyncio.Event()

    async def answer(request):
        if request == b"release":
            released.set()
        elif request == b"break":
            raise ValueError("broken")
        elif request.startswith(b"hold"):
            await released.wait()
        return request[::-1]

    serving = asyncio.create_task(shortcut.serve(entrance, answer))
    await until(entrance.path.exists)
    yield lambda: Shortcut.to(entrance)
    serving.cancel()


async def test_each_request_gets_its_own_reply_whatever_its_size(connect):
    line = await connect()
    requests = [random.Random(size).randbytes(size) for size in (30_000_000, 0, 1, 65_536, 16, 1_000_001)]
    assert await asyncio.gather(*map(line.send, requests)) == [request[::-1] for request in requests]


async def test_a_slow_call_holds_no_other_up_and_may_be_given_up(connect):
    line = await connect()
    awaited, given_up = (asyncio.create_task(line.send(request)) for request in (b"hold 1", b"hold 2"))
    assert await line.send(b"ab") == b"ba"
    given_up.cancel()
    await line.send(b"release")
    assert (await awaited, await line.send(b"cd")) == (b"1 dloh", b"dc")


async def test_open_and_later_calls_fail_when_the_connection_ends_and_other_callers_go_on(connect):
    line, other = await connect(), await connect()
    ended = await asyncio.gather(line.send(b"hold"), line.send(b"break"), return_exceptions=True)
    assert ([type(error) for error in ended], line.is_open) == ([ConnectionError] * 2, False)
    with pytest.raises(ConnectionError):
        await line.send(b"ab")
    assert await other.send(b"ab") == b"ba"


async def test_a_caller_without_the_key_is_not_heard(connect, entrance):
    held = asyncio.create_task((await connect()).send(b"hold"))
    stranger = await Shortcut.to(Entrance(entrance.path))
    with pytest.raises(ConnectionError):
        await stranger.send(b"release")
    assert (await (await connect()).send(b"ab"), held.done()) == (b"ba", False)
