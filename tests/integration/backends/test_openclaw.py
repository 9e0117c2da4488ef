"""The adapter against the real OpenClaw."""

import asyncio
from functools import partial

import psutil
import pytest
from msgspec.structs import replace

from agw_actors.backends.openclaw import OpenClawBackend
from agw_actors.backends.protocol import BackendError, ConnectionLost, NeverArrived, SessionGone
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Ask, File, Reasoning, Text, Tool
from tests.integration.backends.support import (
    collect,
    first_attempt,
    leave_at,
    next_attempt,
    prompt,
    read_until,
    streamed,
    take_turn,
)
from tests.simulators.model import Reply, newest_message

pytestmark = pytest.mark.openclaw


@pytest.fixture
def reconnect(connect, openclaw, model):
    """By its ws:// address; the contract's tests use http://."""
    return partial(connect, OpenClawBackend, openclaw.url.replace("http", "ws"), api_key=openclaw.token)


@pytest.fixture
def backend(reconnect):
    return reconnect()


async def test_a_turn_tells_its_reasoning_and_its_own_usage_even_after_the_next(backend):
    attempt = await first_attempt(backend)
    events = await collect(backend.run(attempt, prompt("[[think let me see]] hello")))
    await take_turn(backend, "again", after=attempt)
    usage = await backend.usage_of(attempt)
    assert streamed(events, Reasoning) == "let me see"
    assert (usage.input_tokens, usage.output_tokens, usage.cost) == (10, 5, pytest.approx(2e-5))


async def test_a_model_failure_is_a_failed_turn(backend):
    end = (await take_turn(backend, "[[error 400]]"))[-1]
    assert (end.outcome, end.text, end.usage.input_tokens) == ("failed", "", None)
    assert end.error


@pytest.mark.parametrize("text", ["/new", "stop", "see /status and /think high now"])
async def test_text_is_never_a_command(backend, text):
    events = await collect(backend.run(await first_attempt(backend), replace(prompt(text), briefed=True)))
    assert events[-1].text == f"echo: {text}"


async def test_files_go_in_and_come_out(backend, model, openclaw):
    (openclaw.workspace / "out.txt").write_text("outgoing")
    model.script = lambda _: Reply(f"Here\nMEDIA:{openclaw.workspace}/out.txt")
    asked = Prompt(briefing="", text="read it", files=(File("in.txt", "text/plain", b"incoming"),))
    events = await collect(backend.run(await first_attempt(backend), asked))
    assert "incoming" in newest_message(model.requests[-1])
    assert [event for event in events if isinstance(event, File)] == [
        File("out.txt", "text/plain", b"outgoing")
    ]
    assert events[-1].text == "Here"


async def test_a_granted_command_runs(backend, openclaw):
    assert (await backend.disclose()).asks_first == "partly"
    turn = backend.run(await first_attempt(backend), prompt("[[bash touch granted]]"))
    ask = await read_until(turn, Ask)
    assert (ask.kind, ask.text, ask.seconds) == ("permission", "touch granted", 1800)
    await backend.grant(ask, "")
    events = await collect(turn)
    assert [event.state for event in events if isinstance(event, Tool)][-1] == "completed"
    assert (events[-1].outcome, events[-1].usage.output_tokens) == ("completed", 10)
    assert (openclaw.workspace / "granted").exists()


async def test_an_open_ask_is_found_again_and_can_be_refused(backend, reconnect, openclaw):
    attempt = await first_attempt(backend)
    ask = await leave_at(backend.run(attempt, prompt("[[bash touch refused]]")), Ask)
    successor = reconnect()
    turn = successor.reattach(attempt)
    assert await read_until(turn, Ask) == ask
    await successor.refuse(ask, "no")
    assert (await collect(turn))[-1].outcome == "completed"
    await successor.grant(ask, "")
    assert not (openclaw.workspace / "refused").exists()


async def test_an_abort_ends_the_running_command(backend, openclaw):
    script, pid_file = openclaw.workspace / "wait.sh", openclaw.workspace / "wait.pid"
    script.write_text(f"echo $$ > pid && mv pid {pid_file.name} && exec sleep 600")
    attempt = await first_attempt(backend)
    await backend.grant(await leave_at(backend.run(attempt, prompt(f"[[bash sh {script}]]")), Ask), "")
    while not pid_file.exists():
        await asyncio.sleep(0.05)
    command = psutil.Process(int(pid_file.read_text()))
    await backend.abort(attempt)
    await asyncio.to_thread(command.wait, 30)
    assert not command.is_running()


async def test_a_run_that_was_left_behind_does_not_swallow_the_next_prompt(backend):
    attempt = await first_attempt(backend)
    await leave_at(backend.run(attempt, prompt("first [[hold]]")), Text)
    assert (await take_turn(backend, "second", after=attempt))[-1].text == "echo: second"


async def test_reattaching_gives_the_text_from_its_beginning(backend, reconnect, model):
    attempt = await first_attempt(backend)
    await leave_at(backend.run(attempt, prompt("[[hold]] [[say one two three four]]")), Text)
    await backend.close()
    turn = reconnect().reattach(attempt)
    first = await read_until(turn, Text)
    model.release()
    assert streamed([first, *await collect(turn)]) == "one two three four"
    assert (await collect(reconnect().reattach(attempt)))[-1].text == "one two three four"
    with pytest.raises(NeverArrived):
        await collect(reconnect().reattach(next_attempt(attempt)))


async def test_sessions_are_shown_and_deleted(backend):
    attempt = await first_attempt(backend)
    await collect(backend.run(attempt, replace(prompt("hello"), briefed=True)))
    assert {session.id: session.title for session in await backend.sessions()}[attempt.session_id] == "test"
    assert await backend.history(attempt.session_id) == [
        Utterance("user", "hello"),
        Utterance("assistant", "echo: hello"),
    ]
    await backend.delete_session(attempt.session_id)
    with pytest.raises(SessionGone):
        await take_turn(backend, "again", after=attempt)


@pytest.mark.parametrize(
    ("settings", "cause"), [({"api_key": "wrong"}, "refused the key"), ({"model": "no/such"}, "has no model")]
)
async def test_a_probe_names_the_cause(reconnect, settings, cause):
    with pytest.raises(BackendError, match=cause):
        await reconnect(**settings).probe()


async def test_a_turn_is_followed_through_a_restart(backend, model, openclaw):
    attempt = await first_attempt(backend)
    turn = backend.run(attempt, prompt("[[hold]] hello"))
    await read_until(turn, Text)
    openclaw.kill()
    model.script = lambda _: Reply("resumed")
    await asyncio.to_thread(openclaw.start)
    with pytest.raises(ConnectionLost):
        await collect(turn)
    end = (await collect(backend.reattach(attempt)))[-1]
    assert (end.outcome, end.text) == ("completed", "resumed")
