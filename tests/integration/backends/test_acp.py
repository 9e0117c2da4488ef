"""The adapter against the real `opencode acp`, and against a program with fewer abilities."""

import shlex
import subprocess
import sys
from uuid import uuid4

import httpx
import psutil
import pytest
import pytest_asyncio

from agw_actors.backends.acp import AcpBackend, connection
from agw_actors.backends.protocol import Attempt, BackendError, Host, Interrupted, SessionGone
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Ask, End, File, Reasoning, Text, Tool
from agw_actors.domain.team import Agent
from tests.integration.backends.support import (
    PICTURE,
    collect,
    first_attempt,
    granting,
    images_seen,
    is_alive,
    leave_at,
    next_attempt,
    prompt,
    read_until,
    started_programs,
    streamed,
    take_turn,
    with_own_program,
)
from tests.simulators import acp_agent
from tests.simulators.model import Reply, ToolCall, text_of

PLAIN = shlex.join([sys.executable, acp_agent.__file__])

pytestmark = pytest.mark.asyncio(loop_scope="module")  # So that the tests share one OpenCode.


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("acp")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def backend(folder, shared_model):
    backend = with_own_program(AcpBackend, folder, shared_model, command="opencode")
    yield backend
    await backend.close()


@pytest_asyncio.fixture(loop_scope="module")
async def attempt(backend, model):
    return await first_attempt(backend)


@pytest_asyncio.fixture(loop_scope="module")
async def plain(tmp_path, model):
    backend = with_own_program(AcpBackend, tmp_path, model, command=PLAIN)
    yield backend
    await backend.close()


def unbriefed(text, *files):
    return Prompt(briefing="", briefed=True, text=text, files=files)


async def test_reasoning_tools_and_usage_are_reported(backend, attempt):
    events = await take_turn(backend, "[[think hm]] [[say Looking.]] [[bash echo hi]]", after=attempt)
    tools = [(event.name, event.state, event.summary) for event in events if isinstance(event, Tool)]
    assert tools == [("bash", "running", "echo hi"), ("bash", "completed", "echo hi")]
    assert streamed(events, Reasoning) == "hm"
    assert streamed(events) == events[-1].text == "Looking.\n\ntool said: hi"
    assert events[-1].usage.cost == pytest.approx(40e-6)
    usage = (await take_turn(backend, "more", after=attempt))[-1].usage
    assert (usage.input_tokens, usage.output_tokens, usage.cost) == (10, 5, pytest.approx(20e-6))


async def test_an_image_reaches_the_model(backend, attempt, model):
    await collect(backend.run(attempt, unbriefed("look", PICTURE)))
    assert images_seen(model) == 1


async def test_text_never_runs_as_a_slash_command(backend, attempt):
    assert (await collect(backend.run(attempt, unbriefed(" /compact"))))[-1].text == "echo: /compact"


async def test_a_permission_is_granted_for_once_or_refused(backend, attempt, folder):
    events = await granting(backend, backend.run(attempt, prompt("[[bash touch made]]")))
    assert [event.text for event in events if isinstance(event, Ask)] == ["bash: touch made"]
    (folder / "workspace/made").unlink()
    events = backend.run(next_attempt(attempt), prompt("[[bash touch made]]"))
    await backend.refuse(await read_until(events, Ask), "No.")
    assert (await collect(events))[-1].text == "echo: [AGW] That was not allowed. No."
    assert not (folder / "workspace/made").exists()


async def test_a_session_is_put_in_the_mode_that_asks(plain):
    events = await collect(plain.run(await first_attempt(plain), prompt("mode")))
    assert (events[-1].text, (await plain.disclose()).asks_first) == ("default", "unknown")


async def test_a_permission_to_edit_shows_the_diff(backend, attempt, model, folder):
    poem = folder / "workspace/poem"
    replies = iter(
        [Reply(tool=ToolCall("write", {"filePath": str(poem), "content": "roses\n"})), Reply("done")]
    )
    model.script = lambda _: next(replies)
    events = await granting(backend, backend.run(attempt, prompt("go")))
    assert ["+roses" in event.text for event in events if isinstance(event, Ask)] == [True]
    assert (poem.read_text(), events[-1].text) == ("roses\n", "done")


async def test_an_abort_closes_an_open_permission(backend, attempt, folder):
    ask = await leave_at(backend.run(attempt, prompt("[[bash touch late]]")), Ask)
    await backend.abort(attempt)
    await backend.grant(ask, "")
    await granting(backend, backend.run(next_attempt(attempt), prompt("[[bash touch next]]")))
    assert [(folder / "workspace" / name).exists() for name in ("late", "next")] == [False, True]


async def test_a_model_error_fails_that_turn_and_not_the_next(backend, attempt):
    with pytest.raises(BackendError, match="no credit"):
        await take_turn(backend, "[[error 401]] [[say no credit]]", after=attempt)
    assert (await take_turn(backend, "again", after=attempt))[-1].text == "echo: again"


async def test_sessions_are_listed_and_read(backend, attempt):
    await collect(backend.run(attempt, unbriefed("one")))
    assert attempt.session_id in [session.id for session in await backend.sessions()]
    assert await backend.history(attempt.session_id) == [
        Utterance("user", "one"),
        Utterance("assistant", "echo: one"),
    ]
    with pytest.raises(BackendError, match="cannot delete sessions"):
        await backend.delete_session(attempt.session_id)


async def test_an_unknown_session_is_gone(backend):
    with pytest.raises(SessionGone):
        await take_turn(backend, "hello", after=Attempt(uuid4().hex, "ses_unknown"))
    with pytest.raises(SessionGone):
        await backend.history("ses_unknown")


async def test_the_http_port_of_opencode_wants_a_password(attempt, folder):
    sockets = started_programs(folder / "host")[0].net_connections()
    [port] = [socket.laddr.port for socket in sockets if socket.status == psutil.CONN_LISTEN]
    assert httpx.get(f"http://127.0.0.1:{port}/session", trust_env=False).status_code == 401


async def test_a_crash_interrupts_the_turn_and_the_session_resumes_with_no_replay(
    backend, attempt, folder, model
):
    await take_turn(backend, "first", after=attempt)
    events = backend.run(next_attempt(attempt), prompt("second [[hold]]"))
    await read_until(events, Text)
    started_programs(folder / "host")[0].kill()
    with pytest.raises(Interrupted):
        await collect(events)
    assert streamed(await take_turn(backend, "third", after=attempt)) == "echo: third"
    assert "echo: first" in map(text_of, model.requests[-1]["messages"])


async def test_a_model_that_the_program_does_not_know_is_named(tmp_path, model):
    backend = with_own_program(AcpBackend, tmp_path, model, command="opencode", model="scripted/absent")
    try:
        with pytest.raises(BackendError, match="the model scripted/absent"):
            await backend.open_session("test")
    finally:
        await backend.close()


async def test_an_image_comes_back_as_a_file(plain):
    assert await take_turn(plain, "draw") == [File("image.png", "image/png", b"a picture"), End("completed")]


async def test_a_program_that_takes_no_images_is_told_of_them(plain):
    events = await collect(plain.run(await first_attempt(plain), unbriefed("look", PICTURE)))
    assert "dot.png is left out" in events[-1].text


async def test_an_end_with_no_answer_is_a_failure(plain):
    [end] = await take_turn(plain, "nothing")
    assert (end.outcome, end.error) == ("failed", "the agent ended its turn with no answer (end_turn)")


async def test_a_program_that_ignores_a_cancel_is_ended_and_its_sessions_are_gone(
    plain, tmp_path, monkeypatch
):
    monkeypatch.setattr(connection, "CANCEL_SECONDS", 0.1)
    attempt = await first_attempt(plain)
    await leave_at(plain.run(attempt, prompt("hang")), Text)
    [process] = started_programs(tmp_path / "host")
    await plain.abort(attempt)
    assert not is_alive(process)
    with pytest.raises(SessionGone):
        await take_turn(plain, "again", after=attempt)


async def test_a_session_of_another_workspace_is_gone(plain, tmp_path):
    attempt = await first_attempt(plain)
    agent = Agent(name="tester", type="acp", command=PLAIN, workspace=str(tmp_path))
    moved = AcpBackend(agent, Host(tmp_path / "host", {}))
    try:
        with pytest.raises(SessionGone, match="another workspace"):
            await take_turn(moved, "hello", after=attempt)
    finally:
        await moved.close()


async def test_the_presets_and_the_traits_load_no_more_than_they_need():
    check = """
import sys, agw_actors.backends.acp.presets
assert not {"pydantic", "httpx"} & set(sys.modules)
from agw_actors.backends.acp import AcpBackend
assert "acp" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
