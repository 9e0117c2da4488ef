"""What an ACP program sends unasked, handed to the session that it is about."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from acp import schema
from acp.connection import StreamDirection, StreamEvent
from pydantic import ValidationError

from agw_actors.backends.acp import content
from agw_actors.backends.acp.meter import Meter
from agw_actors.backends.acp.turn import Turn
from agw_actors.domain.prompts import Utterance


class Inbox:
    """The SDK's `Client`. It offers the program no files and no terminal."""

    def __init__(self) -> None:
        self.turns: dict[str, Turn] = {}
        self.meters: dict[str, Meter] = {}  # One for each session that this run of the program has open.
        self.ask_seconds: float | None = None
        self._replays: dict[str, list[Utterance]] = {}
        self._prompts: dict[int, Turn] = {}

    @contextmanager
    def replay(self, session_id: str) -> Iterator[list[Utterance]]:
        try:
            yield self._replays.setdefault(session_id, [])
        finally:
            del self._replays[session_id]

    async def session_update(self, session_id: str, update: object, **_: Any) -> None:
        if isinstance(update, schema.UsageUpdate) and session_id in self.meters:
            self.meters[session_id].note(update)
        elif session_id in self.turns:
            self.turns[session_id].hear(update)
        elif session_id in self._replays and isinstance(
            update, schema.UserMessageChunk | schema.AgentMessageChunk
        ):
            _extend(self._replays[session_id], update)

    async def request_permission(
        self,
        session_id: str,
        tool_call: schema.ToolCallUpdate,
        options: list[schema.PermissionOption],
        **_: Any,
    ) -> schema.RequestPermissionResponse:
        turn = self.turns.get(session_id)
        decision = await turn.ask(tool_call, self.ask_seconds) if turn else "cancelled"
        for option in options:
            if option.kind == decision:
                chosen = schema.AllowedOutcome(outcome="selected", option_id=option.option_id)
                return schema.RequestPermissionResponse(outcome=chosen)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    def observe(self, event: StreamEvent) -> None:
        """Reads the usage in a prompt's result, which the SDK drops."""
        match event.direction, event.message:
            case StreamDirection.OUTGOING, {"method": "session/prompt", "id": call, "params": params}:
                self._prompts[call] = self.turns[params["sessionId"]]
            case StreamDirection.INCOMING, {"id": int(call)} if "method" not in event.message:
                if turn := self._prompts.pop(call, None):
                    with suppress(LookupError, TypeError, ValidationError):
                        turn.reported_usage = schema.Usage.model_validate(event.message["result"]["usage"])


def _extend(history: list[Utterance], chunk: schema.UserMessageChunk | schema.AgentMessageChunk) -> None:
    said = Utterance(
        "user" if isinstance(chunk, schema.UserMessageChunk) else "assistant", content.text_of(chunk.content)
    )
    if history and history[-1].role == said.role:
        history[-1] = Utterance(said.role, history[-1].text + said.text)
    elif said.text:
        history.append(said)
