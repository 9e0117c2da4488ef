"""Hermes' runs API: one call starts a turn and one follows it. The client keeps the history."""

import json
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from uuid import uuid4

from tests.benchmarks.client import BadTurn
from tests.benchmarks.stage import Stage
from tests.peers.hermes import HermesServer

_LOGIN = {"Authorization": f"Bearer {HermesServer.key}"}


@dataclass(frozen=True)
class Hermes:
    url: str
    agent_settings: dict

    @asynccontextmanager
    async def new_room(self, http):
        call = partial(http.request, headers=_LOGIN, raise_for_status=True)
        # With a title, it does not ask the model to think of one.
        async with call("POST", f"{self.url}/api/sessions", json={"title": uuid4().hex}) as response:
            session = (await response.json())["session"]["id"]
        yield partial(self._ask, call, session, [])

    async def _ask(self, call, session, history, message):
        request = {"session_id": session, "conversation_history": history, "input": message}
        async with call("POST", f"{self.url}/v1/runs", json=request) as response:
            run = (await response.json())["run_id"]
        async with call("GET", f"{self.url}/v1/runs/{run}/events") as response:
            answer = await _output(response)
        history += [{"role": "user", "content": message}, {"role": "assistant", "content": answer}]
        yield answer


async def _output(response) -> str:
    async for line in response.content:
        if line.startswith(b"data: "):
            match event := json.loads(line.removeprefix(b"data: ")):
                case {"event": "run.completed", "output": output}:
                    return output
                case {"event": "run.failed" | "run.cancelled"}:
                    raise BadTurn(f"Hermes sent {event}")
    raise BadTurn("Hermes closed its event stream before the run's end")


@contextmanager
def start(stage: Stage):
    with HermesServer(stage.model) as server:
        yield Hermes(server.url, server.agent_settings)
