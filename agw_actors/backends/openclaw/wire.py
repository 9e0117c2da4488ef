"""The shapes of OpenClaw's JSON, as far as AGW reads them."""

from typing import Any

from msgspec import Raw, Struct, field

from agw_actors.backends.http import decode
from agw_actors.domain.stream import Ask, Operation


class Shape(Struct, frozen=True, rename="camel"):
    pass


class FailureDetails(Shape, frozen=True):
    code: str = ""
    reason: str = ""
    request_id: str = ""


class Failure(Shape, frozen=True):
    code: str = ""
    message: str = ""
    retryable: bool = False
    details: FailureDetails = FailureDetails()


class Frame(Shape, frozen=True):
    type: str
    id: str = ""
    event: str = ""
    payload: Raw = Raw(b"{}")
    error: Failure | None = None


class Challenge(Shape, frozen=True):
    nonce: str
    ts: int


class Attachment(Shape, frozen=True):
    artifact_id: str = ""


class Block(Shape, frozen=True):
    type: str = ""
    text: str = ""
    artifact_id: str = ""
    attachment: Attachment = Attachment()


class Cost(Shape, frozen=True):
    total: float = 0


class Tokens(Shape, frozen=True):
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cost: Cost = Cost()


class Message(Shape, frozen=True):
    role: str = ""
    content: str | list[Block] = ""
    idempotency_key: str = ""
    stop_reason: str = ""
    error_message: str = ""
    usage: Tokens = Tokens()

    @property
    def blocks(self) -> list[Block]:
        return [Block("text", self.content)] if isinstance(self.content, str) else self.content

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks if block.type == "text")


class Session(Shape, frozen=True):
    key: str = ""
    session_id: str | None = None
    display_name: str | None = None
    updated_at: float | None = None
    status: str | None = None
    has_active_run: bool = False
    active_run_ids: list[str] | None = None
    last_run_error: str | None = None


class Description(Shape, frozen=True):
    session: Session | None = None


class Sessions(Shape, frozen=True):
    sessions: list[Session]


class Run(Shape, frozen=True):
    run_id: str = ""
    text: str = ""


class History(Shape, frozen=True):
    messages: list[Message]
    session_info: Session = Session()
    in_flight_run: Run | None = None
    has_more: bool = False


class Model(Shape, frozen=True):
    id: str
    provider: str


class Models(Shape, frozen=True):
    models: list[Model]


class Configuration(Shape, frozen=True):
    config: dict[str, Any] = field(default_factory=dict)

    @property
    def asks_about_commands(self) -> bool:
        match self.config:
            case {"tools": {"exec": {"ask": "always" | "on-miss"} | {"mode": "ask" | "auto"}}}:
                return True
        return False


class Artifact(Shape, frozen=True):
    title: str = "file"
    mime_type: str = "application/octet-stream"


class Download(Shape, frozen=True):
    artifact: Artifact
    url: str = ""
    data: bytes = b""


class Chat(Shape, frozen=True):
    """The answer so far, or its end."""

    session_key: str = ""
    run_id: str = ""
    state: str = ""
    message: Message = Message()
    error_message: str = ""


class Activity(Shape, frozen=True):
    """Anything else that a run does. What `data` holds depends on the `stream`."""

    session_key: str | None = None
    run_id: str = ""
    stream: str = ""
    data: dict[str, Any] = field(default_factory=dict)


class Command(Shape, frozen=True):
    command: str = ""
    cwd: str | None = None
    session_key: str | None = None


class Approval(Shape, frozen=True):
    id: str
    request: Command
    created_at_ms: float
    expires_at_ms: float

    @property
    def session_key(self) -> str | None:
        return self.request.session_key

    @property
    def ask(self) -> Ask:
        seconds = (self.expires_at_ms - self.created_at_ms) / 1000
        command = self.request.command
        operations = (Operation("command", command, folder=self.request.cwd),) if command else ()
        return Ask(self.id, "permission", command, seconds=seconds, operations=operations)


Event = Chat | Activity | Approval
_EVENTS: dict[str, type[Event]] = {"chat": Chat, "agent": Activity, "exec.approval.requested": Approval}


def parse_event(frame: Frame) -> Event | None:
    shape = _EVENTS.get(frame.event)
    return decode(bytes(frame.payload), shape) if shape else None
