from aiohttp import web

from agw_actors.backends.mock import MockBackend
from agw_actors.domain.prompts import Prompt
from tests.integration.backends.support import collect, first_attempt


async def test_the_briefing_is_sent_until_the_session_has_had_it(connect, serve):
    calls = []

    async def agent(request):
        calls.append((request.path, await request.json()))
        return web.json_response({"response": "ok"})

    backend = connect(MockBackend, await serve(agent))
    attempt = await first_attempt(backend)
    for briefed in (False, True):
        await collect(backend.run(attempt, Prompt(briefing="Be brief.", briefed=briefed, text="hi")))
    assert calls == [
        ("/v1/chat", {"message": message, "session_id": attempt.session_id, "agent": "tester"})
        for message in ("Be brief.\n\nhi", "hi")
    ]


async def test_any_answer_to_the_probe_means_up(connect, serve):
    calls = []

    async def broken(request):
        calls.append((request.method, request.path))
        return web.Response(status=500)

    await connect(MockBackend, await serve(broken)).probe()
    assert calls == [("GET", "/")]
