"""What is particular to nanobot, against the real one."""

import asyncio
from base64 import b64encode

import pytest
from msgspec.structs import replace

from agw_actors.backends.nanobot import NanobotBackend
from agw_actors.backends.protocol import (
    Attempt,
    BackendError,
    ConnectionLost,
    Interrupted,
    NeverArrived,
    SessionGone,
)
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Alive, End, File, Reasoning, Text, Tool, Usage
from tests.integration.backends.support import (
    PICTURE,
    abort_during_a_command,
    collect,
    first_attempt,
    has_ended,
    leave_at,
    next_attempt,
    prompt,
    read_until,
    streamed,
    take_turn,
)
from tests.peers.nanobot import NanobotServer
from tests.simulators.model import Reply, ToolCall, follow_cues


@pytest.fixture
def reconnect(connect, nanobot, model):
    """Makes the backend as a new process would."""
    return lambda: connect(NanobotBackend, nanobot.url, api_key=nanobot.token)


@pytest.fixture
def backend(reconnect):
    return reconnect()


def raw(text):
    return Prompt(briefing="", briefed=True, text=text)


async def test_a_turn_shows_its_reasoning_tools_and_usage(backend):
    events = await take_turn(backend, "[[think I should look]] [[say Looking.]] [[bash echo found]]")
    assert streamed(events, Reasoning) == "I should look"
    started, ended = (event for event in events if isinstance(event, Tool))
    assert started == Tool(started.call_id, "exec", "running", "echo found")
    assert ended == replace(started, state="completed")
    assert streamed(events) == events[-1].text
    assert events[-1].text.startswith("Looking.\n\ntool said: found")
    assert events[-1].usage == Usage(input_tokens=20, output_tokens=10)


async def test_the_endpoint_may_be_a_ws_address(connect, nanobot, model):
    backend = connect(NanobotBackend, nanobot.url.replace("http", "ws"), api_key=nanobot.token)
    assert (await take_turn(backend, "hello"))[-1].text == "echo: hello"


async def test_a_probe_names_a_wrong_key(connect, nanobot):
    with pytest.raises(BackendError, match="refused the key"):
        await connect(NanobotBackend, nanobot.url, api_key="wrong").probe()


async def test_a_probe_names_another_program(connect, model):
    with pytest.raises(BackendError, match="is not nanobot's WebSocket channel"):
        await connect(NanobotBackend, model.url, api_key="any").probe()


@pytest.mark.parametrize("text", ["/help", " \n/new", "/stop"])
async def test_text_never_runs_as_a_command(backend, text):
    events = await collect(backend.run(await first_attempt(backend), raw(text)))
    assert events[-1].text.startswith("echo: ")
    assert events[-1].text.endswith(text.strip())


async def test_a_model_failure_fails_the_turn_with_its_reason(backend):
    attempt = await first_attempt(backend)
    end = (await collect(backend.run(attempt, prompt("[[error 400]] [[say no such model]]"))))[-1]
    assert (end.outcome, end.usage) == ("failed", Usage())
    assert "no such model" in end.error
    assert (await collect(backend.reattach(attempt)))[-1] == end


async def test_a_model_that_says_nothing_fails_the_turn(backend, model):
    model.script = lambda _: Reply("")
    assert (await take_turn(backend, "hello"))[-1].outcome == "failed"


async def test_a_refused_message_is_a_clear_error(backend):
    with pytest.raises(BackendError, match="refused the message: text_too_large"):
        await take_turn(backend, "x" * 70_000)


async def test_files_reach_the_model(backend, model):
    files = (replace(PICTURE, name="图.png"), File("notes.txt", "text/plain", b"remember"))
    events = await collect(backend.run(await first_attempt(backend), replace(prompt("look"), files=files)))
    assert events[-1].outcome == "completed"
    asked = str(model.requests[-1]["messages"][-1])
    assert b64encode(PICTURE.data).decode() in asked
    assert "notes.txt" in asked


async def test_a_file_that_it_sends_comes_back(backend, model, nanobot):
    (report := nanobot.workspace / "report.txt").write_text("all done")
    send = Reply(tool=ToolCall("message", {"content": "Here it is.", "media": [str(report)]}))
    model.script = lambda body: Reply("Sent.") if body["messages"][-1]["role"] == "tool" else send
    attempt = await first_attempt(backend)
    for events in (
        await collect(backend.run(attempt, prompt("go"))),
        await collect(backend.reattach(attempt)),
    ):
        assert File("report.txt", "text/plain", b"all done") in events
        assert events[-1].text.startswith("Here it is.")


async def test_reattaching_mid_turn_gives_the_text_from_its_start(backend, reconnect, model):
    model.script = lambda body: (
        Reply("It is done.", hold=True) if len(model.requests) > 1 else follow_cues(body)
    )
    attempt = await first_attempt(backend)
    await leave_at(backend.run(attempt, prompt("[[say Looking.]] [[bash true]]")), Text)
    await asyncio.to_thread(model.wait_until_held)
    await backend.close()
    events = reconnect().reattach(attempt)
    first = await read_until(events, Text)
    model.release()
    rest = await collect(events)
    assert streamed([first, *rest]) == rest[-1].text == "Looking.\n\nIt is done."
    assert len(model.requests) == 2


async def test_reattaching_finds_a_turn_that_ended_and_misses_one_never_sent(backend):
    attempt = await first_attempt(backend)
    with pytest.raises(NeverArrived):
        await collect(backend.reattach(attempt))
    await collect(backend.run(attempt, prompt("[[think hm]] hello")))
    assert await collect(backend.reattach(attempt)) == [
        Reasoning("hm"),
        Text("echo: hello"),
        End("completed", "echo: hello", usage=Usage(input_tokens=10, output_tokens=5)),
    ]
    with pytest.raises(NeverArrived):
        await collect(backend.reattach(next_attempt(attempt)))


async def test_a_turn_left_running_does_not_swallow_the_next(backend, model):
    attempt = await first_attempt(backend)
    await leave_at(backend.run(attempt, prompt("first [[hold]]")), Text)
    assert (await take_turn(backend, "second", after=attempt))[-1].text == "echo: second"


async def test_only_the_turn_after_a_stop_is_told_of_it(backend, reconnect, model):
    attempt = await first_attempt(backend)
    await leave_at(backend.run(attempt, prompt("first [[hold]]")), Text)
    await reconnect().abort(attempt)
    told = []
    for _ in range(10):
        await take_turn(backend, "next", after=attempt)
        told.append("was cancelled" in str(model.requests[-1]["messages"][-1]))
    assert told == [True] + [False] * 9


async def test_an_abort_right_after_the_prompt_stops_the_turn(backend, reconnect):
    attempt = await first_attempt(backend)
    await leave_at(backend.run(attempt, prompt("first [[hold]]")), Alive)
    await reconnect().abort(attempt)
    assert (await take_turn(backend, "[[say second]]", after=attempt))[-1].text == "second"


async def test_an_abort_ends_a_running_command(backend, tmp_path):
    command = await abort_during_a_command(backend, tmp_path)
    assert await has_ended(command)


async def test_a_restart_interrupts_the_turn_and_keeps_the_session(backend, nanobot, model):
    attempt = await first_attempt(backend)
    await collect(backend.run(attempt, prompt("remember me")))
    await backend.history(attempt.session_id)  # With a token that the restart voids.
    events = backend.run(cut := next_attempt(attempt), prompt("[[hold]]"))
    await read_until(events, Text)
    nanobot.kill()
    try:
        with pytest.raises(ConnectionLost):
            await collect(events)
    finally:
        await asyncio.to_thread(nanobot.start)
    with pytest.raises(Interrupted):
        await collect(backend.reattach(cut))
    model.script = lambda _: Reply("Back.")  # It joins the cut prompt, and its cue, to this one.
    assert (await take_turn(backend, "again", after=attempt))[-1].text == "Back."
    assert "remember me" in str(model.requests[-1]["messages"])


async def test_sessions_are_listed_read_and_deleted(backend):
    attempt = await first_attempt(backend)
    assert attempt.session_id in [session.id for session in await backend.sessions()]
    assert await backend.history(attempt.session_id) == []
    await collect(backend.run(attempt, raw("hello")))
    assert [session.id for session in await backend.sessions()].count(attempt.session_id) == 1
    assert await backend.history(attempt.session_id) == [
        Utterance("user", "hello"),
        Utterance("assistant", "echo: hello"),
    ]
    await backend.delete_session(attempt.session_id)
    assert attempt.session_id not in [session.id for session in await backend.sessions()]
    with pytest.raises(SessionGone):
        await take_turn(backend, "hello", after=attempt)


@pytest.mark.parametrize("session_id", ["unknown", "../not an id"])
async def test_an_unknown_session_is_gone(backend, session_id):
    for call in (backend.history, backend.delete_session):
        with pytest.raises(SessionGone):
            await call(session_id)
    with pytest.raises(SessionGone):
        await collect(backend.run(Attempt("0" * 32, session_id), prompt("hello")))


class BusyNanobot(NanobotServer):
    """It runs one turn at a time."""

    def configure(self):
        command, environment = super().configure()
        return command, environment | {"NANOBOT_MAX_CONCURRENT_REQUESTS": "1"}


async def test_a_prompt_that_is_stopped_before_its_turn_begins_does_not_block_its_session(connect, model):
    """nanobot drops it, and yet calls it running from then on."""
    with BusyNanobot(model) as server:
        backend = connect(NanobotBackend, server.url, api_key=server.token)
        other, attempt = await first_attempt(backend), await first_attempt(backend)
        await leave_at(backend.run(other, prompt("[[hold]]")), Text)
        await leave_at(backend.run(attempt, prompt("never begun")), Alive)
        await backend.abort(attempt)
        await backend.abort(other)
        assert (await take_turn(backend, "[[say second]]", after=attempt))[-1].text == "second"
        await leave_at(backend.run(held := next_attempt(attempt), prompt("[[hold]]")), Text)
        await backend.abort(held)
        assert (await take_turn(backend, "[[say third]]", after=attempt))[-1].text == "third"
        await backend.close()
