import asyncio
import json
from contextlib import nullcontext

import pytest
from aiohttp import web

from agw_actors.backends.openai import OpenAIBackend
from agw_actors.backends.protocol import Attempt, BackendError, ConnectionLost, Unreachable
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import End, File, Reasoning, Text, Usage
from agw_actors.domain.team import Agent
from tests.integration.backends.support import (
    PICTURE,
    collect,
    first_attempt,
    images_seen,
    streamed,
    take_turn,
)
from tests.simulators.model import ScriptedModel, newest_message

DONE = "data: [DONE]\n\n"
COUNTS = {"prompt_tokens": 7, "completion_tokens": 2}


def data(**fields):
    return f"data: {json.dumps(fields)}\n\n"


def chunk(content=None, finish=None, **fields):
    return data(choices=[{"delta": {"content": content}, "finish_reason": finish}], **fields)


@pytest.fixture
def backend(connect, model):
    return connect(OpenAIBackend, model.url)


@pytest.fixture
def turn_on(connect, serve):
    """Takes a turn against a server that sends exactly this stream, and then does as told."""

    async def turn_on(*stream, then="end"):
        async def handler(request):
            response = web.StreamResponse(headers={"Content-Type": "text/event-stream; charset=utf-8"})
            await response.prepare(request)
            await response.write("".join(stream).encode())
            if then == "linger":
                await asyncio.Event().wait()
            if then == "drop":
                request.transport.close()
            return response

        return await take_turn(connect(OpenAIBackend, await serve(handler)), "hello")

    return turn_on


async def test_the_request_holds_the_briefing_the_history_and_the_text(connect, model):
    backend = connect(OpenAIBackend, model.url, model="large")
    history = (Utterance("user", "one"), Utterance("assistant", "two"))
    await collect(
        backend.run(await first_attempt(backend), Prompt(briefing="zero", history=history, text="three"))
    )
    [request] = model.requests
    assert request["model"] == "large"
    assert request["stream_options"] == {"include_usage": True}
    assert [(message["role"], message["content"]) for message in request["messages"]] == [
        ("system", "zero"),
        ("user", "one"),
        ("assistant", "two"),
        ("user", "three"),
    ]


async def test_no_model_is_named_if_none_is_set(backend, model):
    await take_turn(backend, "hello")
    assert "model" not in model.requests[0]


async def test_reasoning_is_kept_apart_from_the_answer(backend):
    events = await take_turn(backend, "[[think let me see]] [[say 42]]")
    assert streamed(events, Reasoning) == "let me see"
    assert events[-1] == End("completed", "42", usage=Usage(input_tokens=10, output_tokens=5))


async def test_deltas_that_arrive_together_are_one_event(turn_on):
    assert await turn_on(chunk("a"), chunk("b"), chunk("c", "stop"), DONE) == [
        Text("abc"),
        End("completed", "abc"),
    ]


async def test_comments_named_events_and_empty_choices_are_passed_over(turn_on):
    events = await turn_on(
        ": keep-alive\n\n",
        data(choices=[]),
        chunk("a"),
        "event: tool.progress\n" + data(tool="terminal", status="running"),
        "event: ping\ndata: ping\n\n",
        chunk("b", "stop", usage=None),
    )
    assert events[-1] == End("completed", "ab")


@pytest.mark.parametrize(
    "ending", [chunk(finish="stop", usage=COUNTS), chunk(finish="stop") + data(choices=[], usage=COUNTS)]
)
async def test_usage_comes_on_either_of_the_last_chunks(turn_on, ending):
    assert (await turn_on(chunk("a"), ending, DONE))[-1].usage == Usage(input_tokens=7, output_tokens=2)


@pytest.mark.parametrize(
    ("failure", "reason"),
    [
        (data(error={"message": "out of credit"}), "out of credit"),
        (data(error="out of credit"), "out of credit"),
        ("event: error\ndata: out of credit\n\n", "out of credit"),
        (chunk(finish="error"), "no reason given"),
    ],
)
async def test_a_failure_inside_the_stream_fails_the_turn(turn_on, failure, reason):
    assert (await turn_on(chunk("a"), failure, DONE))[-1] == End("failed", "a", f"the model failed: {reason}")


async def test_stopping_short_of_any_answer_fails_the_turn(turn_on):
    assert await turn_on(chunk(finish="content_filter")) == [
        End("failed", "", "the model gave no answer (content_filter)")
    ]


@pytest.mark.parametrize(("ending", "then"), [(DONE, "end"), ("", "end"), ("", "drop")])
async def test_an_end_without_a_finish_reason_is_a_cut(turn_on, ending, then):
    with pytest.raises(ConnectionLost):
        await turn_on(chunk("a"), ending, then=then)


@pytest.mark.parametrize("then", ["linger", "drop"])
async def test_a_whole_answer_counts_whatever_becomes_of_the_connection(turn_on, then):
    assert (await turn_on(chunk("a", "stop"), DONE, then=then))[-1] == End("completed", "a")


async def test_rubbish_inside_the_stream_is_a_clear_error(turn_on):
    with pytest.raises(BackendError, match="not the expected JSON: oops"):
        await turn_on(chunk("a"), "data: oops\n\n")


@pytest.mark.parametrize(
    ("finish", "outcome"), [("stop", "completed"), (None, "completed"), ("error", "failed")]
)
async def test_a_server_may_answer_without_streaming(connect, serve, finish, outcome):
    async def whole(_):
        return web.json_response(
            {"choices": [{"message": {"content": "a"}, "finish_reason": finish}], "usage": COUNTS}
        )

    text, end = await take_turn(connect(OpenAIBackend, await serve(whole)), "hello")
    assert (text, end.outcome, end.usage.input_tokens) == (Text("a"), outcome, 7)


@pytest.mark.parametrize(
    ("cue", "cause"), [("[[error 429]]", "HTTP 429"), ("[[rubbish]]", "expected JSON"), ("[[cut]]", "lost")]
)
async def test_the_next_turn_works_after_a_failure(backend, cue, cause):
    with pytest.raises(BackendError, match=cause):
        await take_turn(backend, cue)
    assert (await take_turn(backend, "again"))[-1].text == "echo: again"


async def test_turns_go_on_when_the_model_is_back(connect):
    with ScriptedModel() as model:
        backend = connect(OpenAIBackend, model.url)
        await backend.probe()
        await asyncio.to_thread(model.stop)
        with pytest.raises(Unreachable):
            await take_turn(backend, "hello")
        model.start()
        assert (await take_turn(backend, "hello"))[-1].text == "echo: hello"


async def test_turns_share_one_connection(connect, serve):
    clients = []

    async def handler(request):
        clients.append(request.transport.get_extra_info("peername"))
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await response.write((chunk("a", "stop") + DONE).encode())
        await asyncio.sleep(0.01)
        return response

    backend = connect(OpenAIBackend, await serve(handler))
    for _ in range(3):
        await take_turn(backend, "hello")
    assert clients == [clients[0]] * 3


async def test_as_many_turns_run_at_once_as_an_agent_may_take(backend, model):
    turns = asyncio.gather(*(take_turn(backend, "hi [[hold]]") for _ in range(256)))
    await asyncio.to_thread(model.wait_until_held, 256)
    model.release()
    assert {events[-1].text for events in await turns} == {"echo: hi"}


async def test_the_key_is_sent_and_a_wrong_one_fails_the_probe(connect, model):
    model.api_key = "right"
    assert (await take_turn(connect(OpenAIBackend, model.url, api_key="right"), "hi"))[-1].text == "echo: hi"
    with pytest.raises(BackendError, match="refused the key"):
        await connect(OpenAIBackend, model.url, api_key="wrong").probe()


@pytest.mark.parametrize(("status", "up"), [(404, True), (405, True), (401, False), (502, False)])
async def test_a_server_need_not_list_its_models_to_be_up(connect, serve, status, up):
    async def handler(_):
        return web.Response(status=status)

    with nullcontext() if up else pytest.raises(BackendError, match=f"HTTP {status}"):
        await connect(OpenAIBackend, await serve(handler)).probe()


async def test_images_go_as_data_and_text_files_inline(backend, model):
    files = (PICTURE, File("notes.md", "text/markdown", "你好".encode()))
    await collect(backend.run(await first_attempt(backend), Prompt(briefing="", text="look", files=files)))
    assert images_seen(model) == 1
    assert newest_message(model.requests[-1]) == "look\n\n[File: notes.md]\n你好\n[End of notes.md]"


@pytest.mark.parametrize("setting", ["session_field", "session_header"])
async def test_a_server_that_keeps_sessions_gets_the_id_and_one_message(connect, serve, setting):
    calls = []

    async def handler(request):
        calls.append({"session_field": await request.json(), "session_header": request.headers})
        return web.Response(text=chunk("hi", "stop"), content_type="text/event-stream")

    traits = OpenAIBackend.traits_for(Agent(name="a", type="openai", **{setting: "sid"}))
    assert (traits.keeps_sessions, traits.runs_tools) == (True, True)
    backend = connect(OpenAIBackend, await serve(handler), **{setting: "sid"})
    session_id = await backend.open_session("room")
    await collect(backend.run(Attempt("0" * 32, session_id), Prompt(briefing="Be brief.", text="hello")))
    assert calls[0][setting]["sid"] == session_id != await backend.open_session("another room")
    assert calls[0]["session_field"]["messages"] == [{"role": "user", "content": "Be brief.\n\nhello"}]


@pytest.mark.parametrize(("field", "outcome"), [("session_id", "failed"), ("", "completed")])
async def test_an_error_told_as_an_answer_fails_only_an_agents_turn(connect, model, field, outcome):
    backend = connect(OpenAIBackend, model.url, session_field=field)
    assert (await take_turn(backend, "[[say Error: no credit]]"))[-1].outcome == outcome
