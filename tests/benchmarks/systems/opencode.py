"""`opencode serve`, with one call a turn."""

from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial

import aiohttp

from tests.benchmarks.client import BadTurn
from tests.benchmarks.stage import Stage
from tests.peers.opencode import OpenCodeServer

_LOGIN = {"Authorization": aiohttp.encode_basic_auth("opencode", OpenCodeServer.password)}


@dataclass(frozen=True)
class OpenCode:
    url: str
    agent_settings: dict

    @asynccontextmanager
    async def new_room(self, http):
        session = await self._post(http, "/session", {})
        yield partial(self._ask, http, session["id"])

    async def _ask(self, http, session, message):
        prompt = {"parts": [{"type": "text", "text": message}]}
        reply = await self._post(http, f"/session/{session}/message", prompt)
        if error := reply["info"].get("error"):
            raise BadTurn(f"OpenCode sent {error}")
        yield "".join(part["text"] for part in reply["parts"] if part["type"] == "text")

    async def _post(self, http, path, body):
        async with http.post(self.url + path, json=body, headers=_LOGIN, raise_for_status=True) as response:
            return await response.json()


@contextmanager
def start(stage: Stage):
    with OpenCodeServer(stage.model) as server:
        yield OpenCode(server.url, server.agent_settings)
