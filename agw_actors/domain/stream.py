"""The one vocabulary in which every backend tells what happens during a turn."""

from typing import Literal

from msgspec import Struct

Outcome = Literal["completed", "failed", "cancelled"]


class Text(Struct, frozen=True):
    """More of the answer. It is a preview: the text in `End` wins."""

    delta: str


class Reasoning(Struct, frozen=True):
    delta: str


class Tool(Struct, frozen=True):
    """A tool step began or ended. Both reports carry the same `call_id`."""

    call_id: str
    name: str
    state: Literal["running", "completed", "failed"]
    summary: str = ""


class Operation(Struct, frozen=True):
    """One thing that a backend asks leave to do, in a form that Guardian can review."""

    kind: Literal["command", "write", "diff", "read", "fetch"]
    subject: str  # The command, the path, the unified diff or the address.
    content: str | None = None  # What a write puts there, if known.
    folder: str | None = None  # Where a command runs, if not in the workspace.


class Ask(Struct, frozen=True):
    """The backend waits for a person: for leave to do something, or for an answer."""

    id: str  # Unique within its session, and the same after re-attaching.
    kind: Literal["permission", "question"]
    text: str  # The question, or the command or diff.
    options: tuple[str, ...] = ()  # Answers that a question suggests.
    seconds: float | None = None  # How much longer the backend waits, if it gives up by itself.
    operations: tuple[Operation, ...] = ()  # Without any, it cannot be reviewed.
    step: str = ""  # Names the tool call, for a backend that may ask about one more than once.


class Settled(Struct, frozen=True):
    """An ask is no longer open at the backend, as when somebody answered it there."""

    ask_id: str


class File(Struct, frozen=True):
    """An image or any other file, on its way to a backend or back from one."""

    name: str
    media_type: str
    data: bytes


class Alive(Struct, frozen=True):
    """The turn is making progress that has nothing to show, such as a sub-agent's work."""


class Usage(Struct, frozen=True, kw_only=True):
    """None is unknown, which is not zero."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None


class End(Struct, frozen=True):
    outcome: Outcome
    text: str = ""
    error: str = ""
    usage: Usage = Usage()


BackendEvent = Text | Reasoning | Tool | Ask | Settled | File | Alive | End
