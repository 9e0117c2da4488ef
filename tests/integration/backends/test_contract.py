"""What the core relies on, whatever the type of backend."""

import asyncio

import aiohttp
import pytest
from aiohttp import web

from agw_actors.backends.acp import AcpBackend
from agw_actors.backends.hermes import HermesBackend
from agw_actors.backends.mock import MockBackend
from agw_actors.backends.nanobot import NanobotBackend
from agw_actors.backends.openai import OpenAIBackend
from agw_actors.backends.openclaw import OpenClawBackend
from agw_actors.backends.opencode import OpenCodeBackend
from agw_actors.backends.protocol import Attempt, BackendError, Unreachable
from agw_actors.domain.stream import End
from tests.integration.backends.support import (
    BRIEFING,
    collect,
    first_attempt,
    prompt,
    streamed,
    take_turn,
    with_own_program,
)
from tests.ports import free_port
from tests.simulators.model import text_of

ATTEMPT = Attempt("0" * 32, "ses_any")
PEERS = {NanobotBackend: "nanobot", HermesBackend: "hermes", OpenClawBackend: "openclaw"}
AT_AN_ENDPOINT = [
    OpenAIBackend,
    MockBackend,
    OpenCodeBackend,
    NanobotBackend,
    HermesBackend,
    pytest.param(OpenClawBackend, marks=pytest.mark.openclaw),
]
STARTED_BY_AGW = {"opencode serve": OpenCodeBackend, "opencode acp": AcpBackend}


@pytest.fixture(params=AT_AN_ENDPOINT)
def backend_type(request):
    return request.param


@pytest.fixture(params=[*AT_AN_ENDPOINT, *STARTED_BY_AGW])
async def backend(request, connect, serve, model, tmp_path):
    """A backend with the scripted model behind it."""
    if request.param not in STARTED_BY_AGW:
        yield await at_its_endpoint(request.param, request, connect, serve, model)
        return
    backend = with_own_program(STARTED_BY_AGW[request.param], tmp_path, model, command=request.param)
    try:
        await backend.open_session("Waits for the start, as a probe does not")
        yield backend
    finally:
        await backend.close()


async def at_its_endpoint(backend_type, request, connect, serve, model):
    async def mock_agent(call):
        if call.path != "/v1/chat":
            raise web.HTTPNotFound
        body = {"messages": [{"role": "user", "content": (await call.json())["message"]}]}
        async with aiohttp.request("POST", f"{model.url}/chat/completions", json=body) as answer:
            return web.json_response({"response": (await answer.json())["choices"][0]["message"]["content"]})

    if peer := PEERS.get(backend_type):
        server = request.getfixturevalue(peer)
        return connect(backend_type, server.url, api_key=server.agent_settings["api_key"])
    if backend_type is OpenCodeBackend:
        opencode = request.getfixturevalue("opencode")
        return connect(backend_type, opencode.url, password=opencode.password)
    return connect(backend_type, model.url if backend_type is OpenAIBackend else await serve(mock_agent))


async def test_a_turn_streams_its_answer_and_ends_once(backend):
    *events, end = await take_turn(backend, "你好 👋")
    assert (end.outcome, end.text) == ("completed", "echo: 你好 👋")
    assert streamed(events) == end.text
    assert not any(isinstance(event, End) for event in events)


async def test_the_model_gets_the_briefing(backend, model):
    await take_turn(backend, "hello")
    assert any(BRIEFING in text_of(message) for message in model.requests[-1]["messages"])


async def test_a_probe_calls_no_model(backend, model):
    await backend.probe()
    assert model.requests == []


async def test_sessions_run_at_the_same_time_and_do_not_mix(backend, model):
    turns = asyncio.gather(*(take_turn(backend, f"room {number} [[hold]]") for number in range(3)))
    await asyncio.to_thread(model.wait_until_held, 3)
    model.release()
    assert [streamed(events) for events in await turns] == [f"echo: room {number}" for number in range(3)]


async def test_an_abort_stops_the_model_and_the_session_goes_on(backend, model):
    attempt = await first_attempt(backend)
    turn = asyncio.create_task(collect(backend.run(attempt, prompt("first [[hold]]"))))
    await asyncio.to_thread(model.wait_until_held)
    turn.cancel()
    await asyncio.wait([turn])
    await backend.abort(attempt)
    if not isinstance(backend, HermesBackend):  # It stops reading from its model, but does not hang up.
        await asyncio.to_thread(model.wait_for_hang_up)
    events = await take_turn(backend, "second", after=attempt)
    assert (events[-1].outcome, streamed(events)) == ("completed", "echo: second")


async def test_an_abort_with_nothing_to_stop_is_harmless(backend):
    attempt = await first_attempt(backend)
    await collect(backend.run(attempt, prompt("first")))
    await backend.abort(attempt)
    assert (await take_turn(backend, "second", after=attempt))[-1].text == "echo: second"


async def test_a_backend_that_is_not_running_is_unreachable(backend_type, connect):
    backend = connect(backend_type, f"http://127.0.0.1:{free_port()}")
    with pytest.raises(Unreachable, match="nothing is running at"):
        await backend.probe()
    with pytest.raises(Unreachable, match="nothing is running at"):
        await collect(backend.run(ATTEMPT, prompt("hello")))


@pytest.mark.parametrize(
    "body", [b"<html>hello</html>", b"", b"{}", b"[]", b"\xff\xfe", b"[" * 100_000], ids=range(6)
)
async def test_rubbish_is_a_clear_error(backend_type, connect, serve, body):
    async def rubbish(_):
        return web.Response(body=body, content_type="application/json")

    with pytest.raises(BackendError, match=r"not the expected JSON|not as OpenClaw|is it OpenCode") as raised:
        await collect(connect(backend_type, await serve(rubbish)).run(ATTEMPT, prompt("hello")))
    assert raised.type is BackendError
    assert len(str(raised.value)) < 400
