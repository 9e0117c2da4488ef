from aiohttp import web
from aiohttp.test_utils import RawTestServer

from agw_actors.backends.hermes import HermesBackend, backend
from agw_actors.backends.protocol import Attempt, Host
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import End
from agw_actors.domain.team import Agent


async def test_a_turn_waits_while_hermes_is_at_its_limit_of_runs(tmp_path, monkeypatch):
    monkeypatch.setattr(backend, "BUSY_SECONDS", 0)
    statuses = [429, 429, 202]

    async def serve(request):
        if request.path == "/v1/runs":
            return web.json_response({"run_id": "run_1"}, status=statuses.pop(0))
        if request.path.endswith("/events"):
            return web.Response(text='data: {"event": "run.completed", "output": "done"}\n\n')
        return web.json_response({"session_id": "session", "data": []})

    async with RawTestServer(serve) as server:
        agent = Agent(name="hermes", type="hermes", endpoint=str(server.make_url("")))
        hermes = HermesBackend(agent, Host(tmp_path, {}))
        events = [
            each async for each in hermes.run(Attempt("key", "session"), Prompt(briefing="", text="hi"))
        ]
        await hermes.close()
    assert (events, statuses) == ([End("completed", "done")], [])
