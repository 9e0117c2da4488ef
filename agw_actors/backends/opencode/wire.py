"""The parts of OpenCode's JSON that AGW reads."""

from typing import Any

from msgspec import Raw, Struct, field

from agw_actors.backends.http import decode, excerpt
from agw_actors.backends.opencode.permissions import Rule, operations_of
from agw_actors.domain.stream import Ask


class Health(Struct):
    healthy: bool


class Paths(Struct):
    directory: str
    worktree: str = ""  # The top of its git repository, or else of the disk.


class Provider(Struct):
    id: str
    models: dict[str, Raw]


class Providers(Struct):
    providers: list[Provider]


class AgentInfo(Struct):
    permission: list[Rule]
    hidden: bool | None = None  # It writes titles or summaries, and is offered no tools.


class SessionTimes(Struct, frozen=True):
    updated: float = 0  # In milliseconds.


class Session(Struct):
    id: str
    directory: str
    title: str = ""
    time: SessionTimes = SessionTimes()
    parent_id: str = field(default="", name="parentID")


class Failure(Struct):
    name: str
    data: dict[str, Any] = {}

    @property
    def aborted(self) -> bool:
        return self.name == "MessageAbortedError"

    @property
    def reason(self) -> str:
        without_stack_trace = str(self.data.get("message") or self.name).partition("\n    at ")[0]
        status = self.data.get("statusCode")
        return excerpt(without_stack_trace) + (f" (HTTP {status} from the model)" if status else "")


class CacheTokens(Struct, frozen=True):
    read: float = 0
    write: float = 0


class Tokens(Struct, frozen=True):
    """The counts do not overlap."""

    input: float = 0
    output: float = 0
    reasoning: float = 0
    cache: CacheTokens = CacheTokens()


class Times(Struct):
    created: float
    completed: float | None = None


class MessageInfo(Struct):
    id: str
    role: str
    time: Times
    parent_id: str = field(default="", name="parentID")
    summary: Any = None  # True on the summary that compaction writes; on a user's message, its diffs.
    finish: str | None = None
    error: Failure | None = None
    cost: float = 0
    tokens: Tokens = Tokens()

    @property
    def answers(self) -> bool:
        return self.role == "assistant" and self.summary is not True


class ToolMetadata(Struct):
    sub_agent_session: Any = field(default=None, name="sessionId")


class ToolState(Struct):
    status: str
    input: Any = None
    title: str | None = None
    metadata: ToolMetadata | None = None


class Part(Struct):
    id: str
    type: str
    message_id: str = field(name="messageID")
    text: str = ""
    tool: str = ""
    call_id: str = field(default="", name="callID")
    state: ToolState | None = None


class Message(Struct):
    info: MessageInfo
    parts: list[Part]

    @property
    def texts(self) -> list[str]:
        return [part.text for part in self.parts if part.type == "text" and part.text]


class Event(Struct, kw_only=True):
    session_id: str = field(default="", name="sessionID")


class SessionChanged(Event):
    info: Session


class Status(Struct):
    type: str


class StatusChanged(Event):
    status: Status


class Failed(Event):
    error: Failure | None = None


class MessageChanged(Event):
    info: MessageInfo


class PartChanged(Event):
    part: Part


class PartGrew(Event):
    part_id: str = field(name="partID")
    delta: str


class ToolCall(Struct):
    message_id: str = field(name="messageID")
    call_id: str = field(name="callID")


class PermissionRequest(Event):
    id: str
    permission: str
    patterns: list[str] = []
    metadata: dict[str, Any] = {}
    tool: ToolCall | None = None

    @property
    def ask(self) -> Ask:
        subject = self.metadata.get("command") or self.metadata.get("filepath") or ", ".join(self.patterns)
        diff = self.metadata.get("diff") or ""
        return Ask(
            self.id,
            "permission",
            f"{self.permission}: {subject}\n{diff}".rstrip(),
            operations=operations_of(self.permission, self.patterns, self.metadata),
            step=f"{self.tool.message_id}/{self.tool.call_id}" if self.tool else "",
        )


class Option(Struct):
    label: str


class Question(Struct):
    question: str
    options: list[Option] = []

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(option.label for option in self.options)

    def __str__(self) -> str:
        return f"{self.question} ({' / '.join(self.labels)})" if self.options else self.question


class QuestionRequest(Event):
    id: str
    questions: list[Question]

    @property
    def ask(self) -> Ask:
        if len(self.questions) == 1:
            return Ask(self.id, "question", self.questions[0].question, self.questions[0].labels)
        return Ask(self.id, "question", "\n".join(map(str, self.questions)))

    def answers(self, answer: str) -> list[list[str]]:
        """A line for each question if there are as many, or else the whole answer for each."""
        lines = answer.strip().splitlines()
        return (
            [[line] for line in lines]
            if len(lines) == len(self.questions)
            else [[answer]] * len(self.questions)
        )


class RequestAnswered(Event):
    request_id: str = field(name="requestID")


Request = PermissionRequest | QuestionRequest

_EVENTS: dict[str, type[Event]] = {
    "session.created": SessionChanged,
    "session.updated": SessionChanged,
    "session.status": StatusChanged,
    "session.error": Failed,
    "message.updated": MessageChanged,
    "message.part.updated": PartChanged,
    "message.part.delta": PartGrew,
    "permission.asked": PermissionRequest,
    "question.asked": QuestionRequest,
    "permission.replied": RequestAnswered,
    "question.replied": RequestAnswered,
    "question.rejected": RequestAnswered,
}


class _Envelope(Struct):
    type: str
    properties: Raw = Raw(b"{}")


def parse_event(data: bytes) -> Event | None:
    """None for the many types that say nothing about a turn."""
    envelope = decode(data, _Envelope)
    shape = _EVENTS.get(envelope.type)
    return decode(bytes(envelope.properties), shape) if shape else None
