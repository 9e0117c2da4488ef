from collections.abc import AsyncGenerator
from typing import ClassVar

from agw_actors.backends.openclaw.api import Api
from agw_actors.backends.openclaw.connection import Inbox
from agw_actors.backends.openclaw.turn import Turn
from agw_actors.backends.protocol import (
    Attempt,
    BackendError,
    ConnectionLost,
    Disclosure,
    Host,
    Session,
    Unreachable,
)
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Ask, BackendEvent, Usage
from agw_actors.domain.team import Agent, Traits


class OpenClawBackend:
    settings: ClassVar[dict[str, str]] = {
        "endpoint": "ws://127.0.0.1:18789",
        "api_key": "",
        "model": "",
        "workspace": "~/.openclaw/workspace",
    }
    traits: ClassVar[Traits] = Traits(
        keeps_sessions=True,
        runs_tools=True,
        needs=("endpoint",),
        takes=("*/*",),
        # A message travels as one frame of 25 MiB at most, with its files in base64.
        largest_file=6_000_000,
        most_files=3,
        gives=("text", "reasoning", "tools", "files", "usage", "cost"),
        asks=("permission",),
    )

    def __init__(self, agent: Agent, host: Host) -> None:
        self._api = Api(agent, host)
        self._model = agent.model

    async def probe(self) -> None:
        models = await self._api.models()
        names = {name for model in models for name in (model.id, f"{model.provider}/{model.id}")}
        if self._model and self._model not in names:
            raise BackendError(f"OpenClaw has no model {self._model}; `openclaw models list` names them")

    async def disclose(self) -> Disclosure:
        """It never asks before it edits a file."""
        return Disclosure("partly" if (await self._api.configuration()).asks_about_commands else "never")

    async def open_session(self, title: str) -> str:
        return await self._api.create_session(title, self._model)

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        await self._api.check_session(attempt.session_id)
        with (await self._api.connection()).listen(attempt.session_id) as inbox:
            await self._api.send(attempt, prompt)
            try:
                async for event in Turn(self._api, attempt, inbox).follow():
                    yield event
            except Unreachable as error:  # It was a later call that found nobody; the prompt did arrive.
                raise ConnectionLost(str(error)) from error

    async def reattach(self, attempt: Attempt) -> AsyncGenerator[BackendEvent, None]:
        await self._api.check_session(attempt.session_id)
        with (await self._api.connection()).listen(attempt.session_id) as inbox:
            async for event in Turn(self._api, attempt, inbox).rejoin():
                yield event

    async def usage_of(self, attempt: Attempt) -> Usage:
        return await Turn(self._api, attempt, Inbox()).usage()

    async def abort(self, attempt: Attempt) -> None:
        await self._api.abort(attempt.session_id)
        # An abort leaves them open.
        for approval in await self._api.approvals(attempt.session_id):
            await self._api.decide(approval.id, "deny")

    async def grant(self, ask: Ask, answer: str) -> None:
        await self._api.decide(ask.id, "allow-once")

    async def refuse(self, ask: Ask, reason: str) -> None:
        await self._api.decide(ask.id, "deny")

    async def sessions(self) -> list[Session]:
        return [
            Session(session.key, session.display_name or "", session.updated_at and session.updated_at / 1000)
            for session in await self._api.sessions()
        ]

    async def history(self, session_id: str) -> list[Utterance]:
        await self._api.check_session(session_id)
        return [
            Utterance("user" if message.role == "user" else "assistant", message.text)
            for message in (await self._api.history(session_id)).messages
            if message.role in ("user", "assistant") and message.text
        ]

    async def delete_session(self, session_id: str) -> None:
        await self._api.check_session(session_id)
        await self._api.delete_session(session_id)

    async def close(self) -> None:
        await self._api.close()
