"""The calls that AGW makes to Hermes."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, contextmanager
from typing import Any, TypeVar
from urllib.parse import quote
from uuid import uuid4

import httpx

from agw_actors.backends.hermes import wire
from agw_actors.backends.http import Server, StatusError, decode, excerpt, if_not_found, read_body
from agw_actors.backends.protocol import BackendError, Interrupted, SessionGone
from agw_actors.backends.sse import read_events
from agw_actors.domain.team import Agent

T = TypeVar("T")

_DEAD_STREAM_SECONDS = 70  # It sends a comment every 30 s, however silent the run.
_MOST_SESSIONS = 200


class Api:
    def __init__(self, agent: Agent) -> None:
        authorization = agent.api_key and f"Bearer {agent.api_key}"
        self._server = Server(agent.endpoint.removesuffix("/v1"), authorization=authorization)

    async def close(self) -> None:
        await self._server.close()

    async def check_runs(self) -> None:
        not_hermes = BackendError(f"{self._server.url} has no runs API; is it Hermes' API server?")
        with if_not_found(not_hermes):
            if not (await self._call("GET", "/v1/capabilities", wire.Capabilities)).features.run_submission:
                raise not_hermes

    async def create_session(self, title: str) -> str:
        unique = f"{excerpt(title, 80)} ({uuid4().hex[:8]})"  # It refuses a title that is taken, or long.
        return (await self._call("POST", "/api/sessions", wire.Created, {"title": unique})).session.id

    async def sessions(self) -> list[wire.Session]:
        return (await self._call("GET", f"/api/sessions?limit={_MOST_SESSIONS}", wire.Sessions)).data

    async def messages(self, session_id: str) -> wire.Messages:
        with _session_path(session_id) as path:
            return await self._call("GET", f"{path}/messages", wire.Messages)

    async def delete_session(self, session_id: str) -> None:
        with _session_path(session_id) as path:
            await self._call("DELETE", path, object)

    async def start(self, request: dict[str, Any]) -> str:
        return (await self._call("POST", "/v1/runs", wire.Started, request)).run_id

    async def run(self, run_id: str) -> wire.Run:
        with _run_path(run_id) as path:
            return await self._call("GET", path, wire.Run)

    async def events(self, run_id: str) -> AsyncGenerator[wire.Event, None]:
        """From the run's start. They can be read once only."""
        with _run_path(run_id) as path:
            request = self._server.request("GET", f"{path}/events", patience=_DEAD_STREAM_SECONDS)
            async with request as response, aclosing(read_events(response)) as reads:
                async for read in reads:
                    for _, data in read:
                        yield decode(data, wire.Event)

    async def stop(self, run_id: str) -> None:
        with _run_path(run_id) as path:
            await self._call("POST", f"{path}/stop", object, {})

    async def allow_once(self, run_id: str) -> None:
        await self._decide(run_id, {"choice": "once"})

    async def deny_all(self, run_id: str) -> None:
        await self._decide(run_id, {"choice": "deny", "all": True})

    async def _decide(self, run_id: str, decision: dict[str, Any]) -> None:
        try:
            with _run_path(run_id) as path:
                await self._call("POST", f"{path}/approval", object, decision)
        except StatusError as error:
            if error.status != httpx.codes.CONFLICT:  # It had stopped waiting.
                raise

    async def _call(self, method: str, path: str, shape: type[T], body: object = None) -> T:
        async with self._server.request(method, path, body) as response:
            return decode(await read_body(response), shape)


@contextmanager
def _session_path(session_id: str) -> Iterator[str]:
    with if_not_found(SessionGone("Hermes no longer has the session")):
        yield f"/api/sessions/{quote(session_id, safe='')}"


@contextmanager
def _run_path(run_id: str) -> Iterator[str]:
    with if_not_found(Interrupted("Hermes no longer has the run; it was probably restarted")):
        yield f"/v1/runs/{quote(run_id, safe='')}"
