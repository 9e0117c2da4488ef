"""The adapter against the real `opencode serve`."""

import asyncio
from uuid import uuid4

import httpx
import pytest

from agw_actors.backends.opencode import OpenCodeBackend
from agw_actors.backends.opencode.api import Api
from agw_actors.backends.protocol import (
    Asks,
    Attempt,
    BackendError,
    ConnectionLost,
    Interrupted,
    NeverArrived,
    Reattaches,
    SessionGone,
    Unreachable,
)
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Ask, File, Operation, Reasoning, Text, Tool, Usage
from tests.integration.backends.support import (
    BRIEFING,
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
from tests.simulators.model import Reply, ToolCall, follow_cues, newest_message, text_of


@pytest.fixture
def connect_with(connect, opencode, model):
    return lambda **settings: connect(
        OpenCodeBackend, opencode.url, **{"password": opencode.password, **settings}
    )


@pytest.fixture
def backend(connect_with):
    return connect_with()


@pytest.fixture
async def attempt(backend):
    return await first_attempt(backend)


def in_order(*replies):
    remaining = iter(replies)
    return lambda _: next(remaining)


def delegating(task):
    """A script that hands the message `delegate` to a sub-agent, as this task."""

    def script(body):
        if body["messages"][-1]["role"] == "user" and newest_message(body) == "delegate":
            return Reply(
                tool=ToolCall("task", {"description": "help", "prompt": task, "subagent_type": "general"})
            )
        return follow_cues(body)

    return script


def open_requests(opencode):
    return opencode.get("/permission") + opencode.get("/question")


async def refusing(backend, events):
    seen = []
    async for event in events:
        seen.append(event)
        if isinstance(event, Ask):
            await backend.refuse(event, "Nobody may approve this.")
    return seen


def test_it_declares_what_it_can_do():
    assert issubclass(OpenCodeBackend, Reattaches)
    assert issubclass(OpenCodeBackend, Asks)


async def test_a_session_remembers_and_is_briefed_on_every_turn(backend, attempt, model):
    await take_turn(backend, "one", after=attempt)
    assert (await take_turn(backend, "two", after=attempt))[-1].text == "echo: two"
    system, *rest = map(text_of, model.requests[-1]["messages"])
    assert system.endswith(BRIEFING)
    assert rest == ["one", "echo: one", "two"]


async def test_text_streams_before_the_turn_ends(backend, attempt, model):
    events = backend.run(attempt, prompt("[[say abcdefgh]] [[hold]]"))
    assert await read_until(events, Text) == Text("ab")
    model.release()
    assert streamed(await collect(events)) == "cdefgh"


async def test_reasoning_is_kept_apart_from_the_answer(backend):
    events = await take_turn(backend, "[[think let me see]] [[say 42]]")
    assert (streamed(events, Reasoning), streamed(events), events[-1].text) == ("let me see", "42", "42")


async def test_the_steps_around_a_tool_are_joined_and_their_usage_summed(backend):
    events = await take_turn(backend, "[[say Looking.]] [[bash echo hi]]")
    tools = [(event.name, event.state, event.summary) for event in events if isinstance(event, Tool)]
    assert tools == [("bash", "running", "echo hi"), ("bash", "completed", "echo hi")]
    assert streamed(events) == events[-1].text == "Looking.\n\ntool said: hi"
    assert events[-1].usage == Usage(input_tokens=20, output_tokens=10, cost=pytest.approx(40e-6))


async def test_a_turn_of_many_steps_is_read_whole(backend, attempt, model):
    await take_turn(backend, "earlier", after=attempt)
    steps = [Reply(f"step {n}", tool=ToolCall("bash", {"command": f"echo {n}"})) for n in range(11)]
    model.script = in_order(*steps, Reply("step 11"))
    end = (await take_turn(backend, "go", after=attempt))[-1]
    assert end.text.split("\n\n") == [f"step {n}" for n in range(12)]


async def test_an_overflow_is_compacted_and_the_summary_is_not_the_answer(backend, attempt, model):
    await take_turn(backend, "earlier", after=attempt)
    overflow = Reply("This model's maximum context length is 10 tokens", status=400)
    model.script = in_order(overflow, Reply("a summary"), Reply("the answer"))
    events = await take_turn(backend, "more", after=attempt)
    assert (events[-1].outcome, events[-1].text, streamed(events)) == (
        "completed",
        "the answer",
        "the answer",
    )


async def test_a_model_error_fails_that_turn_and_not_the_next(backend, attempt):
    for _ in range(3):
        end = (await take_turn(backend, "[[error 401]] [[say no credit]]", after=attempt))[-1]
        assert (end.outcome, end.error) == ("failed", "no credit (HTTP 401 from the model)")
        assert (await take_turn(backend, "again", after=attempt))[-1].text == "echo: again"


@pytest.mark.parametrize("text", ["[[rubbish]]", "delegate"])
async def test_a_model_that_answers_rubbish_is_not_asked_for_ever(backend, attempt, model, opencode, text):
    model.script = delegating("[[rubbish]]")
    with pytest.raises(BackendError, match="broken answers in a row"):
        await take_turn(backend, text, after=attempt)
    assert opencode.get("/session/status") == {}
    assert (await take_turn(backend, "again", after=attempt))[-1].text == "echo: again"


async def test_the_model_setting_is_used(connect_with, opencode):
    await connect_with(model=opencode.model_name).probe()
    assert (await take_turn(connect_with(model=opencode.model_name), "hi"))[-1].text == "echo: hi"
    with pytest.raises(BackendError, match="scripted/absent"):
        await take_turn(connect_with(model="scripted/absent"), "hi")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"password": "wrong"}, "refused the key or password"),
        ({"user_name": "stranger"}, "refused the key or password"),
        ({"model": "echo"}, "provider/model"),
        ({"model": "scripted/absent"}, "no model scripted/absent"),
    ],
)
async def test_the_probe_names_a_wrong_setting(connect_with, settings, cause):
    with pytest.raises(BackendError, match=cause):
        await connect_with(**settings).probe()


async def test_the_workspace_must_exist_and_is_where_tools_run(connect_with, tmp_path):
    workspace = tmp_path / "工作 区"
    backend = connect_with(workspace=str(workspace))
    with pytest.raises(BackendError, match="cannot open the workspace"):
        await backend.probe()
    workspace.mkdir()
    (workspace / "only-here").touch()
    await backend.probe()
    assert (await take_turn(backend, "[[bash echo only-*]]"))[-1].text == "tool said: only-here"


async def test_a_session_of_another_workspace_is_gone(connect_with, attempt, tmp_path):
    with pytest.raises(SessionGone):
        await take_turn(connect_with(workspace=str(tmp_path)), "hello", after=attempt)


async def test_an_unknown_session_is_gone(backend):
    attempt = Attempt(uuid4().hex, "ses_unknown")
    with pytest.raises(SessionGone):
        await collect(backend.run(attempt, prompt("hello")))
    with pytest.raises(SessionGone):
        await collect(backend.reattach(attempt))
    await backend.abort(attempt)


async def test_a_refused_permission_lets_the_model_go_on(backend, attempt, opencode):
    events = await refusing(backend, backend.run(attempt, prompt("[[bash touch refused]]")))
    [ask] = [event for event in events if isinstance(event, Ask)]
    assert (ask.kind, ask.text) == ("permission", "bash: touch refused")
    assert "Nobody may approve this." in events[-1].text
    assert not (opencode.workspace / "refused").exists()
    await backend.refuse(ask, "It is closed already.")


async def test_a_refused_question_ends_the_turn(backend, attempt):
    events = await refusing(backend, backend.run(attempt, prompt("[[say Hm.]] [[question Go on?]]")))
    [ask] = [event for event in events if isinstance(event, Ask)]
    assert (ask.kind, ask.text, ask.options) == ("question", "Go on?", ("yes", "no"))
    assert (events[-1].outcome, events[-1].text) == ("completed", "Hm.")


async def test_a_sub_agent_asks_through_its_parent_and_counts_in_its_usage(backend, attempt, model):
    model.script = delegating("[[say Private.]] [[bash touch by-child]]")
    events = await refusing(backend, backend.run(attempt, prompt("delegate")))
    assert [event.text for event in events if isinstance(event, Ask)] == ["bash: touch by-child"]
    assert streamed(events) == events[-1].text
    assert "Private." not in events[-1].text
    assert events[-1].usage.input_tokens == 10 * len(model.requests) == 40


@pytest.mark.parametrize("text", ["[[bash touch late]]", "[[question Go on?]]", "delegate"])
async def test_an_abort_leaves_no_request_open(backend, attempt, model, opencode, text):
    model.script = delegating("[[bash touch late]]")
    await leave_at(backend.run(attempt, prompt(text)), Ask)
    await backend.abort(attempt)
    assert (open_requests(opencode), opencode.get("/session/status")) == ([], {})
    assert (await take_turn(backend, "again", after=attempt))[-1].text == "echo: again"


async def test_an_abort_leaves_other_sessions_alone(backend, attempt, opencode):
    other = await first_attempt(backend)
    ask = await leave_at(backend.run(other, prompt("[[bash touch other]]")), Ask)
    await leave_at(backend.run(attempt, prompt("[[bash touch mine]]")), Ask)
    await backend.abort(attempt)
    assert [request["id"] for request in open_requests(opencode)] == [ask.id]
    await backend.abort(other)


async def test_an_abort_that_overtakes_its_prompt_still_stops_it(backend, attempt, opencode, monkeypatch):
    send = Api.prompt

    async def send_late(*arguments):
        await asyncio.sleep(0.3)
        await send(*arguments)

    monkeypatch.setattr(Api, "prompt", send_late)
    turn = asyncio.create_task(collect(backend.run(attempt, prompt("[[hold]]"))))
    await backend.abort(attempt)
    assert opencode.get("/session/status") == {}
    assert (await turn)[-1].outcome == "cancelled"


async def test_a_turn_that_was_left_running_does_not_swallow_the_next(backend, attempt):
    await leave_at(backend.run(attempt, prompt("first [[hold]]")), Text)
    events = await take_turn(backend, "second", after=attempt)
    assert streamed(events) == events[-1].text == "echo: second"


async def test_reattaching_to_a_running_turn_gives_its_text_from_the_start(
    connect_with, backend, attempt, model
):
    model.script = in_order(
        Reply("one", tool=ToolCall("bash", {"command": "echo"})), Reply("and two", hold=True)
    )
    events = backend.run(attempt, prompt("go"))
    await read_until(events, Tool)
    await leave_at(events, Text)
    events = connect_with().reattach(attempt)
    assert await read_until(events, Text) == Text("one")
    model.release()
    rest = await collect(events)
    assert "one" + streamed(rest) == rest[-1].text == "one\n\nand two"
    assert len(model.requests) == 2


async def test_reattaching_finds_a_turn_that_finished_meanwhile(connect_with, backend, attempt):
    await take_turn(backend, "earlier", after=attempt)
    end = (await collect(backend.run(attempt, prompt("hello"))))[-1]
    assert await collect(connect_with().reattach(attempt)) == [Text("echo: hello"), end]


@pytest.mark.parametrize("text", ["[[bash touch waiting]]", "[[question Go on?]]", "delegate"])
async def test_reattaching_repeats_an_open_ask(connect_with, backend, attempt, model, text):
    model.script = delegating("[[bash touch waiting]]")
    ask = await leave_at(backend.run(attempt, prompt(text)), Ask)
    events = await refusing(backend, connect_with().reattach(attempt))
    assert [event for event in events if isinstance(event, Ask)] == [ask]
    assert events[-1].outcome == "completed"


async def test_reattaching_tells_when_the_prompt_never_arrived(backend, attempt):
    await collect(backend.run(attempt, prompt("earlier")))
    with pytest.raises(NeverArrived):
        await collect(backend.reattach(next_attempt(attempt)))


async def test_a_crash_interrupts_the_turn_but_keeps_the_session(backend, attempt, opencode, model):
    events = backend.run(attempt, prompt("first [[hold]]"))
    await read_until(events, Text)
    opencode.kill()
    try:
        with pytest.raises(ConnectionLost):
            await collect(events)
        with pytest.raises(Unreachable):
            await collect(backend.reattach(attempt))
    finally:
        await asyncio.to_thread(opencode.start)
    with pytest.raises(Interrupted):
        await collect(backend.reattach(attempt))
    assert (await take_turn(backend, "second", after=attempt))[-1].text == "echo: second"
    assert "first [[hold]]" in map(text_of, model.requests[-1]["messages"])


async def test_a_permission_is_granted_for_once(backend, attempt, opencode):
    for _ in range(2):
        events = await granting(backend, backend.run(next_attempt(attempt), prompt("[[bash touch granted]]")))
        [ask] = [event for event in events if isinstance(event, Ask)]
        (opencode.workspace / "granted").unlink()
    await backend.grant(ask, "It is closed already.")


async def test_a_permission_to_edit_shows_the_diff(backend, attempt, model, opencode):
    write = ToolCall("write", {"filePath": str(opencode.workspace / "poem"), "content": "roses\n"})
    model.script = in_order(Reply(tool=write), Reply("done"))
    events = await granting(backend, backend.run(attempt, prompt("go")))
    assert ["+roses" in event.text for event in events if isinstance(event, Ask)] == [True]
    assert (opencode.workspace / "poem").read_text() == "roses\n"


async def test_a_permission_to_read_names_the_file_itself(backend, attempt, model, opencode):
    (file := opencode.workspace.resolve() / "staging.env").write_text("KEY=1")
    model.script = in_order(Reply(tool=ToolCall("read", {"filePath": str(file)})), Reply("done"))
    events = await granting(backend, backend.run(attempt, prompt("go")))
    [ask] = [event for event in events if isinstance(event, Ask)]
    assert (ask.text, ask.operations) == (f"read: {file}", (Operation("read", str(file)),))


async def test_a_question_gets_its_answer(backend, attempt):
    events = await granting(backend, backend.run(attempt, prompt("[[question Which?]]")), "the blue one")
    assert "the blue one" in events[-1].text


async def test_files_reach_the_model_and_none_spoils_the_session(backend, attempt, model):
    files = (PICTURE, File("a.csv", "text/csv", b"x,y"), File("a.zip", "application/zip", b"PK\0"))
    await collect(backend.run(attempt, Prompt(briefing="", text="look", files=files)))
    assert images_seen(model) == 1
    assert "[File: a.csv]\nx,y" in newest_message(model.requests[-1])
    broken = Prompt(briefing="", text="look", files=(File("b.png", "image/png", b"no picture"),))
    with pytest.raises(BackendError, match="could not run the turn"):
        await collect(backend.run(next_attempt(attempt), broken))
    assert (await take_turn(backend, "again", after=attempt))[-1].text == "echo: again"


async def test_sessions_are_listed_read_and_deleted(backend, attempt):
    await take_turn(backend, "one", after=attempt)
    assert (attempt.session_id, "test") in [
        (session.id, session.title) for session in await backend.sessions()
    ]
    assert await backend.history(attempt.session_id) == [
        Utterance("user", "one"),
        Utterance("assistant", "echo: one"),
    ]
    await backend.delete_session(attempt.session_id)
    for call in (backend.history, backend.delete_session):
        with pytest.raises(SessionGone):
            await call(attempt.session_id)


async def test_an_opencode_that_agw_starts_is_private_comes_back_and_leaves_nothing(tmp_path, model):
    backend = with_own_program(OpenCodeBackend, tmp_path, model)
    try:
        attempt = await first_attempt(backend)
        events = backend.run(attempt, prompt("first [[bash touch asked]]"))
        await read_until(events, Ask)
        first = started_programs(tmp_path / "host")[0]
        assert first.cwd() == str(tmp_path / "workspace")
        address = f"http://127.0.0.1:{first.cmdline()[-1]}/session"
        assert httpx.get(address, trust_env=False).status_code == 401
        first.kill()
        with pytest.raises(ConnectionLost):
            await collect(events)
        while is_alive(first) or list(tmp_path.glob("host/programs/*")):
            await asyncio.sleep(0.05)
        with pytest.raises(Interrupted):
            await collect(backend.reattach(attempt))
        assert (await take_turn(backend, "second", after=attempt))[-1].text == "echo: second"
        processes = started_programs(tmp_path / "host")
    finally:
        await backend.close()
    assert processes
    assert not any(map(is_alive, processes))
