"""What is particular to Hermes, against the real one."""

import asyncio
from base64 import b64encode

import pytest
from msgspec.structs import replace

from agw_actors.backends.hermes import HermesBackend
from agw_actors.backends.hermes.receipts import Receipts
from agw_actors.backends.protocol import BackendError, ConnectionLost, Interrupted, NeverArrived, SessionGone
from agw_actors.domain.prompts import Utterance
from agw_actors.domain.stream import Alive, Ask, End, Text, Tool, Usage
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
from tests.simulators.model import Reply, ToolCall, text_of


@pytest.fixture
def reconnect(connect, hermes, model):
    """Makes the backend as a new process would."""
    return lambda: connect(HermesBackend, hermes.url, api_key=hermes.key)


@pytest.fixture
def backend(reconnect):
    return reconnect()


@pytest.fixture
def scratch(tmp_path):
    """A folder whose removal Hermes asks about."""
    (folder := tmp_path / "scratch").mkdir()
    return folder


def removal(folder):
    return prompt(f"[[bash rm -rf {folder}]]")


async def test_a_turn_shows_its_tools_and_usage(backend):
    events = await take_turn(backend, "[[say Looking.]] [[bash echo found]]")
    started, ended = (event for event in events if isinstance(event, Tool))
    assert started == Tool(started.call_id, "terminal", "running", "echo found")
    assert ended == replace(started, state="completed")
    assert streamed(events) == f"Looking.\n\n{events[-1].text}"
    assert "found" in events[-1].text
    assert events[-1].usage == Usage(input_tokens=20, output_tokens=10)


async def test_the_model_remembers_the_session(backend, model):
    attempt = await first_attempt(backend)
    for text in ("one", "two", "/new"):
        await take_turn(backend, text, after=attempt)
    heard = [text_of(message) for message in model.requests[-1]["messages"][1:]]
    assert heard == ["one", "echo: one", "two", "echo: two", "/new"]


async def test_a_probe_names_a_wrong_key(connect, hermes):
    with pytest.raises(BackendError, match="refused the key"):
        await connect(HermesBackend, hermes.url, api_key="wrong").probe()


async def test_a_probe_names_another_program(connect, model):
    with pytest.raises(BackendError, match="has no runs API"):
        await connect(HermesBackend, model.url, api_key="any").probe()


async def test_a_model_failure_fails_the_turn_with_its_reason(backend):
    end = (await take_turn(backend, "[[error 400]] [[say no luck]]"))[-1]
    assert end == End("failed", error="HTTP 400: no luck")


async def test_a_model_that_says_nothing_fails_the_turn(backend, model):
    model.script = lambda _: Reply("")
    end = (await take_turn(backend, "hello"))[-1]
    assert (end.outcome, end.text) == ("failed", "")
    assert "empty" in end.error


async def test_an_image_reaches_the_model_and_the_session_goes_on(backend, model):
    attempt = await first_attempt(backend)
    await collect(backend.run(attempt, replace(prompt("look"), files=(PICTURE,))))
    assert b64encode(PICTURE.data).decode() in str(model.requests[-1]["messages"][-1])
    assert (await take_turn(backend, "again", after=attempt))[-1].text == "echo: again"


@pytest.mark.parametrize("decision", ["grant", "refuse"])
async def test_a_risky_command_runs_only_if_granted(backend, scratch, decision):
    events = backend.run(await first_attempt(backend), removal(scratch))
    ask = await read_until(events, Ask)
    assert (ask.kind, ask.seconds) == ("permission", 60)
    assert f"rm -rf {scratch}" in ask.text
    await getattr(backend, decision)(ask, "")
    assert (await collect(events))[-1].outcome == "completed"
    await backend.grant(ask, "")  # Too late, and harmless.
    assert scratch.exists() == (decision == "refuse")


async def test_a_late_grant_does_not_allow_the_next_command(backend, model, scratch):
    calls = [ToolCall("terminal", {"command": f"rm -rf {path}"}) for path in (scratch / "part", scratch)]
    model.script = lambda _: Reply(tool=calls.pop(0)) if calls else Reply("Done.")
    events = backend.run(await first_attempt(backend), prompt("tidy up"))
    await backend.grant(first := await read_until(events, Ask), "")
    second = await read_until(events, Ask)
    await backend.grant(first, "")
    await backend.refuse(second, "")
    assert (await collect(events))[-1].text == "Done."
    assert scratch.exists()


async def test_an_ask_outlives_the_connection(backend, reconnect, scratch):
    attempt = await first_attempt(backend)
    ask = await leave_at(backend.run(attempt, removal(scratch)), Ask)
    events = (successor := reconnect()).reattach(attempt)
    again = await read_until(events, Ask)
    assert (again.id, again.text) == (ask.id, ask.text)
    assert again.seconds < ask.seconds
    await successor.grant(again, "")
    assert (await collect(events))[-1].outcome == "completed"
    assert not scratch.exists()


async def test_an_ask_that_nobody_heard_is_refused(backend, model, scratch):
    attempt = await first_attempt(backend)
    await leave_at(backend.run(attempt, prompt(f"[[say Now.]] [[hold]] [[bash rm -rf {scratch}]]")), Text)
    model.release()
    events = await collect(backend.reattach(attempt))
    assert not any(isinstance(event, Ask) for event in events)
    assert (events[-1].outcome, scratch.exists()) == ("completed", True)


async def test_an_abort_closes_an_open_ask(backend, reconnect, scratch, tmp_path):
    attempt = await first_attempt(backend)
    ask = await leave_at(backend.run(attempt, removal(scratch)), Ask)
    await reconnect().abort(attempt)
    assert list(tmp_path.glob("host/runs/*")) == []
    await backend.grant(ask, "")
    assert (await take_turn(backend, "next", after=attempt))[-1].text == "echo: next"
    assert scratch.exists()


async def test_reattaching_gives_the_whole_answer_even_after_the_end(backend, reconnect, model):
    attempt = await first_attempt(backend)
    await leave_at(backend.run(attempt, prompt("hello [[hold]]")), Text)
    events = reconnect().reattach(attempt)
    await read_until(events, Alive)
    model.release()
    end = End("completed", "echo: hello", usage=Usage(input_tokens=10, output_tokens=5))
    assert (await collect(events))[-2:] == await collect(backend.reattach(attempt)) == [Text(end.text), end]
    assert len(model.requests) == 1
    with pytest.raises(NeverArrived):
        await collect(backend.reattach(next_attempt(attempt)))


async def test_a_turn_left_running_is_stopped_by_the_next(backend, hermes, tmp_path):
    attempt = await first_attempt(backend)
    await leave_at(backend.run(attempt, prompt("first [[hold]]")), Text)
    run_id = Receipts(tmp_path / "host/runs").latest(attempt.session_id).run_id
    assert (await take_turn(backend, "second", after=attempt))[-1].text == "echo: second"
    assert hermes.get(f"/v1/runs/{run_id}")["status"] == "cancelled"


async def test_an_abort_ends_a_running_command(backend, tmp_path):
    command = await abort_during_a_command(backend, tmp_path)
    assert await has_ended(command)


async def test_a_restart_interrupts_the_turn_and_keeps_the_session(backend, hermes, model):
    attempt = await first_attempt(backend)
    await collect(backend.run(attempt, prompt("remember me")))
    events = backend.run(cut := next_attempt(attempt), prompt("[[hold]]"))
    await read_until(events, Text)
    hermes.kill()
    try:
        with pytest.raises(ConnectionLost):
            await collect(events)
    finally:
        await asyncio.to_thread(hermes.start)
    with pytest.raises(Interrupted):
        await collect(backend.reattach(cut))
    assert (await take_turn(backend, "again", after=attempt))[-1].text == "echo: again"
    assert "remember me" in str(model.requests[-1]["messages"])


async def test_sessions_are_listed_read_and_deleted(backend, tmp_path):
    attempt = await first_attempt(backend)
    await collect(backend.run(attempt, prompt("hello")))
    assert {session.id: session.title for session in await backend.sessions()}[attempt.session_id][
        :4
    ] == "test"
    assert await backend.history(attempt.session_id) == [
        Utterance("user", "hello"),
        Utterance("assistant", "echo: hello"),
    ]
    await backend.delete_session(attempt.session_id)
    assert list(tmp_path.glob("host/runs/*")) == []
    for call in (backend.history, backend.delete_session):
        with pytest.raises(SessionGone):
            await call(attempt.session_id)
    with pytest.raises(SessionGone):
        await take_turn(backend, "hello", after=attempt)
