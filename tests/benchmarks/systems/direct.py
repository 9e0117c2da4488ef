"""The model with nothing in front of it."""

import json
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from functools import partial

from tests.benchmarks.stage import Stage
from tests.simulators.model import MODEL


@dataclass(frozen=True)
class Direct:
    url: str

    @asynccontextmanager
    async def new_room(self, http):
        async with http.get(f"{self.url}/models") as response:  # Opens the connection.
            await response.read()
        yield partial(self._ask, http, [])

    async def _ask(self, http, history, message):
        history.append({"role": "user", "content": message})
        body = {"model": MODEL, "stream": True, "messages": history}
        answer = ""
        async with http.post(f"{self.url}/chat/completions", json=body, raise_for_status=True) as response:
            async for line in response.content:
                if line.startswith(b"data: {"):
                    for choice in json.loads(line.removeprefix(b"data: "))["choices"]:
                        piece = choice["delta"].get("content", "")
                        answer += piece
                        yield piece
        history.append({"role": "assistant", "content": answer})


def start(stage: Stage):
    return nullcontext(Direct(stage.model_url))
