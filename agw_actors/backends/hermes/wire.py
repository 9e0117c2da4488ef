"""The parts of Hermes' JSON that AGW reads."""

from typing import Any

from msgspec import Struct


class Features(Struct):
    run_submission: bool = False


class Capabilities(Struct):
    features: Features


class Session(Struct):
    id: str
    title: str | None = None
    preview: str | None = None
    last_active: float | None = None


class Created(Struct):
    session: Session


class Sessions(Struct):
    data: list[Session]


class Message(Struct):
    role: str
    content: str | list[dict[str, Any]] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part["text"] for part in self.content if part.get("text"))
        return self.content or ""


class Messages(Struct):
    session_id: str  # Compressing a long session can move it to another id.
    data: list[Message]


class Started(Struct):
    run_id: str


class Tokens(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0


class Result(Struct, kw_only=True):
    output: str | None = None
    error: str | bool | None = None  # Of a tool, whether it failed.
    usage: Tokens = Tokens()


class Run(Result):
    status: str
    updated_at: float
    last_event: str | None = None

    @property
    def is_over(self) -> bool:
        return self.status in ("completed", "failed", "cancelled")

    @property
    def is_asking(self) -> bool:
        """The status alone stays as it is after a request has timed out."""
        return self.status == "waiting_for_approval" and self.last_event == "approval.request"


class Event(Result):
    event: str
    delta: str = ""
    tool: str | None = None
    preview: str | None = None
    command: str | None = None
    description: str | None = None
    pattern_key: str | None = None
