"""The calls that AGW makes to OpenCode. Those under `/api/` belong to a second engine, and are not used."""

import asyncio
from base64 import b64encode
from collections.abc import AsyncGenerator, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import quote

import httpx

from agw_actors.backends.http import Server, StatusError, decode, if_not_found, read_body
from agw_actors.backends.opencode import wire
from agw_actors.backends.opencode.events import EventStream
from agw_actors.backends.protocol import BackendError, ConnectionLost, SessionGone
from agw_actors.backends.sse import NamedData, is_event_stream, read_events
from agw_actors.domain.stream import Ask
from agw_actors.domain.team import Agent

T = TypeVar("T")

_DEAD_STREAM_SECONDS = 35  # It sends a heartbeat every 10 s, however silent the turn.
_PAGE_SIZE = 10
_FOLDERS_HELD = 8  # OpenCode keeps each one's watchers and language servers until it is told to drop them.


class Api:
    def __init__(self, server: Server, directory: str) -> None:
        self._server = server
        self.url = server.url
        # Events, statuses and requests are per directory, so every call names it.
        self._query = {"directory": directory} if directory else {}
        self._events: EventStream | None = None
        self._opening_events = asyncio.Lock()
        self._folders: dict[str, Api] = {}  # The one that was used longest ago comes first.

    @classmethod
    def of(cls, agent: Agent) -> "Api":
        credentials = b64encode(f"{agent.user_name or 'opencode'}:{agent.password}".encode()).decode()
        server = Server(agent.endpoint, authorization=agent.password and f"Basic {credentials}")
        return cls(server, agent.workspace)

    async def close(self) -> None:
        for api in (*self._folders.values(), self):
            await api._close_events()
        await self._server.close()

    def beside(self, directory: str) -> "Api":
        """For a few calls about another directory."""
        return Api(self._server, directory)

    async def in_folder(self, directory: str) -> "Api":
        """For turns there."""
        api = self._folders.pop(directory) if directory in self._folders else self.beside(directory)
        self._folders[directory] = api
        for name, old in list(self._folders.items())[:-_FOLDERS_HELD]:
            if name in self._folders and not (old._events and old._events.is_followed):
                del self._folders[name]
                await old._close_events()
                with suppress(BackendError):
                    await old._dispose_if_idle()
        return api

    async def check_health(self) -> None:
        if not (await self._get("/global/health", wire.Health)).healthy:
            raise BackendError("OpenCode says that it is not healthy")

    async def check_workspace(self) -> None:
        """OpenCode takes any directory, and finds that it is missing only in the middle of a turn."""
        if not (directory := self._query.get("directory")):
            return
        try:
            await self._get("/file", list[Any], path=".")
        except StatusError as error:
            await self._dispose_if_idle()  # Or it would fail even after the directory is made.
            raise BackendError(f"OpenCode cannot open the workspace {directory}") from error

    async def models(self) -> set[str]:
        """Those that it can use, as provider/model."""
        providers = (await self._get("/config/providers", wire.Providers)).providers
        return {f"{provider.id}/{model}" for provider in providers for model in provider.models}

    async def agents(self) -> list[wire.AgentInfo]:
        return await self._get("/agent", list[wire.AgentInfo])

    async def workspace(self) -> str:
        return (await self._get("/path", wire.Paths)).directory

    async def worktree(self) -> str:
        return (await self._get("/path", wire.Paths)).worktree

    async def events(self) -> EventStream:
        async with self._opening_events:
            if not (self._events and self._events.is_open):
                reads = self._read_events()
                if await anext(reads, None) is None:
                    raise ConnectionLost("OpenCode closed its event stream")
                self._events = EventStream(reads)
            return self._events

    async def create_session(self, title: str) -> wire.Session:
        return decode(await self._post("/session", {"title": title}), wire.Session)

    async def session(self, session_id: str) -> wire.Session:
        with _session_must_exist():
            return await self._get(f"/session/{quote(session_id, safe='')}", wire.Session)

    async def sessions(self) -> list[wire.Session]:
        """Without those of sub-agents."""
        return await self._get("/session", list[wire.Session], roots="true")

    async def delete_session(self, session_id: str) -> None:
        with _session_must_exist():
            async with self._server.request(
                "DELETE", f"/session/{session_id}", query=self._query
            ) as response:
                await read_body(response)

    async def family(self, session_id: str) -> set[str]:
        """The session and its sub-agents' sessions, at any depth."""
        with _session_must_exist():
            children = await self._get(f"/session/{session_id}/children", list[wire.Session])
        return {session_id}.union(*[await self.family(child.id) for child in children])

    async def busy_sessions(self) -> set[str]:
        statuses = await self._get("/session/status", dict[str, wire.Status])
        return {session_id for session_id, status in statuses.items() if status.type != "idle"}

    async def prompt(self, session_id: str, prompt: dict[str, Any]) -> None:
        with _session_must_exist():
            await self._post(f"/session/{session_id}/prompt_async", prompt)

    async def abort(self, session_id: str) -> None:
        await self._post(f"/session/{session_id}/abort")

    async def turn_messages(self, session_id: str, prompt_id: str) -> list[wire.Message]:
        """The prompt and all that came after it. Empty if the prompt is not stored."""
        with _unless_not_found():
            prompt = await self._get(f"/session/{session_id}/message/{prompt_id}", wire.Message)
            return await self.messages_since(session_id, prompt.info.time.created)
        return []

    async def messages_since(self, session_id: str, start: float) -> list[wire.Message]:
        """Pages backwards, so that a long session costs no more than a short one."""
        path = f"/session/{session_id}/message"
        query = {**self._query, "limit": str(_PAGE_SIZE)}
        messages: list[wire.Message] = []
        with _unless_not_found():
            while True:
                async with self._server.request("GET", path, query=query) as response:
                    page = decode(await read_body(response), list[wire.Message])
                recent = [message for message in page if message.info.time.created >= start]
                messages[:0] = recent
                query["before"] = response.headers.get("x-next-cursor", "")
                if len(recent) < _PAGE_SIZE or not query["before"]:
                    break
        return messages

    async def open_requests(self, sessions: set[str]) -> list[wire.Request]:
        requests: list[wire.Request] = [
            *await self._get("/permission", list[wire.PermissionRequest]),
            *await self._get("/question", list[wire.QuestionRequest]),
        ]
        return [request for request in requests if request.session_id in sessions]

    async def allow(self, ask: Ask) -> None:
        with _unless_not_found():
            # "always" would hold for every session in the workspace, and for other commands too.
            await self._post(f"/permission/{ask.id}/reply", {"reply": "once"})

    async def answer(self, ask: Ask, answer: str) -> None:
        for request in await self._get("/question", list[wire.QuestionRequest]):
            if request.id == ask.id:
                with _unless_not_found():
                    await self._post(f"/question/{ask.id}/reply", {"answers": request.answers(answer)})

    async def reject(self, ask: Ask, reason: str) -> None:
        with _unless_not_found():
            if ask.kind == "question":
                await self._post(f"/question/{ask.id}/reject")
            else:
                # With a message the model goes on; without one, the turn ends in silence.
                reply = {"reply": "reject", "message": reason or "Not allowed."}
                await self._post(f"/permission/{ask.id}/reply", reply)

    async def _close_events(self) -> None:
        if self._events:
            await self._events.close()

    async def _dispose_if_idle(self) -> None:
        if not await self.busy_sessions():
            await self._post("/instance/dispose")

    async def _read_events(self) -> AsyncGenerator[list[NamedData], None]:
        request = self._server.request("GET", "/event", query=self._query, patience=_DEAD_STREAM_SECONDS)
        async with request as response:
            if not is_event_stream(response):
                raise BackendError(f"{self._server.url} has no event stream; is it OpenCode?")
            async for read in read_events(response):
                yield read

    async def _get(self, route: str, shape: type[T], **query: str) -> T:
        async with self._server.request("GET", route, query=self._query | query) as response:
            return decode(await read_body(response), shape)

    async def _post(self, route: str, body: object = None) -> bytes:
        async with self._server.request("POST", route, body, query=self._query) as response:
            return await read_body(response)


def _session_must_exist() -> AbstractContextManager[None]:
    return if_not_found(SessionGone("OpenCode no longer has the session"))


@contextmanager
def _unless_not_found() -> Iterator[None]:
    try:
        yield
    except StatusError as error:
        if error.status != httpx.codes.NOT_FOUND:
            raise
