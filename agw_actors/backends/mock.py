"""The smallest protocol that an agent can speak: one POST, one answer. `agw mock` serves it."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import ClassVar
from uuid import uuid4

from msgspec import Struct

from agw_actors.backends.http import Server, StatusError, decode, read_body
from agw_actors.backends.protocol import Attempt, Host
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import BackendEvent, End, Text
from agw_actors.domain.team import Agent, Traits


class _Answer(Struct):
    response: str


class MockBackend:
    settings: ClassVar[dict[str, str]] = {"endpoint": "http://127.0.0.1:9901", "api_key": ""}
    traits: ClassVar[Traits] = Traits(keeps_sessions=True, needs=("endpoint",))

    def __init__(self, agent: Agent, host: Host) -> None:
        self._name = agent.name
        self._server = Server(agent.endpoint, authorization=agent.api_key and f"Bearer {agent.api_key}")

    async def probe(self) -> None:
        # The protocol has no health route, so any answer will do.
        with suppress(StatusError):
            async with self._server.request("GET", "/"):
                pass

    async def open_session(self, title: str) -> str:
        return uuid4().hex

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        body = {"message": prompt.text_with_briefing, "session_id": attempt.session_id, "agent": self._name}
        async with self._server.request("POST", "/v1/chat", body, patience=None) as response:
            text = decode(await read_body(response), _Answer).response
        if text:
            yield Text(text)
        yield End("completed", text)

    async def abort(self, attempt: Attempt) -> None:
        """Closing `run` hung up, and the protocol has nothing more."""

    async def close(self) -> None:
        await self._server.close()
