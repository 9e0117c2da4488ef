"""The calls that AGW makes to OpenClaw."""

import asyncio
import re
from typing import Any, TypeVar

from agw_actors.backends.http import Server, read_body
from agw_actors.backends.openclaw import wire
from agw_actors.backends.openclaw.connection import CallRefused, Connection
from agw_actors.backends.protocol import Attempt, Host, SessionGone
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import File
from agw_actors.domain.team import Agent

T = TypeVar("T")

MOST_MESSAGES = 1000
_LONGEST_TEXT = 500_000  # Unless asked for more, it cuts long messages short.


class Api:
    def __init__(self, agent: Agent, host: Host) -> None:
        self._url = re.sub("^http", "ws", agent.endpoint)
        self._token = agent.api_key
        self._key_file = host.folder / "openclaw-device.key"
        self._downloads = Server(re.sub("^ws", "http", agent.endpoint))
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()

    async def connection(self) -> Connection:
        async with self._connecting:
            if not (self._connection and self._connection.is_open):
                self._connection = await Connection.open(self._url, self._token, self._key_file)
            return self._connection

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()
        await self._downloads.close()

    async def models(self) -> list[wire.Model]:
        return (await self._call("models.list", wire.Models)).models

    async def configuration(self) -> wire.Configuration:
        return await self._call("config.get", wire.Configuration)

    async def create_session(self, title: str, model: str) -> str:
        # With a name, it does not ask the model to think of one.
        choices = {"displayName": title[:200] or "AGW"} | ({"model": model} if model else {})
        return (await self._call("sessions.create", wire.Session, **choices)).key

    async def check_session(self, key: str) -> None:
        """A message to an unknown session would silently start an empty one."""
        if not (await self._call("sessions.describe", wire.Description, key=key)).session:
            raise SessionGone("OpenClaw no longer has the session")

    async def sessions(self) -> list[wire.Session]:
        return (await self._call("sessions.list", wire.Sessions)).sessions

    async def delete_session(self, key: str) -> None:
        await self._call("sessions.delete", object, key=key)

    async def history(self, key: str, limit: int = MOST_MESSAGES) -> wire.History:
        """The newest messages."""
        return await self._call(
            "chat.history", wire.History, sessionKey=key, limit=limit, maxChars=_LONGEST_TEXT
        )

    async def send(self, attempt: Attempt, prompt: Prompt) -> None:
        await self._call(
            "chat.send",
            object,
            sessionKey=attempt.session_id,
            idempotencyKey=attempt.key,  # It becomes the run's id.
            message=prompt.text_with_briefing,
            attachments=[
                {"fileName": file.name, "mimeType": file.media_type, "content": file.data}
                for file in prompt.files
            ],
            # Directives such as /model and /exec would act even in the middle of a message.
            suppressCommandInterpretation=True,
            # A run whose abort never got through would swallow this prompt and answer both at once.
            queueMode="interrupt",
        )

    async def abort(self, key: str) -> None:
        await self._call("sessions.abort", object, key=key, clearQueued=True)

    async def approvals(self, key: str) -> list[wire.Approval]:
        approvals = await self._call("exec.approval.list", list[wire.Approval])
        return [approval for approval in approvals if approval.session_key == key]

    async def decide(self, approval_id: str, decision: str) -> None:
        try:
            await self._call("exec.approval.resolve", object, id=approval_id, decision=decision)
        except CallRefused as refusal:
            if refusal.failure.details.reason not in ("APPROVAL_NOT_FOUND", "APPROVAL_ALREADY_RESOLVED"):
                raise

    async def download(self, key: str, artifact_id: str) -> File:
        found = await self._call("artifacts.download", wire.Download, sessionKey=key, artifactId=artifact_id)
        data = found.data
        if found.url.startswith("/"):  # It carries its own ticket.
            async with self._downloads.request("GET", found.url) as response:
                data = await read_body(response)
        return File(found.artifact.title, found.artifact.mime_type, data)

    async def _call(self, method: str, shape: type[T], /, **params: Any) -> T:
        return await (await self.connection()).call(method, shape, **params)
