"""The ledger's feed: what it tells whom, after each commit. A follower that misses any of it re-reads."""

from typing import Literal

from msgspec import Struct

from agw_actors.domain.board import Card
from agw_actors.domain.changes import Restore, Snapshot
from agw_actors.domain.limits import Limits
from agw_actors.domain.messages import Attachment, Message, Preparing
from agw_actors.domain.outbox import Delivery, Draft, LivePost
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.questions import Question
from agw_actors.domain.rooms import Room
from agw_actors.domain.stream import Outcome, Tool
from agw_actors.domain.tasks import TaskView
from agw_actors.domain.team import Agent

WEB = "web"
SUPERVISOR = "supervisor"
BOARD = "board"


def agent_topic(name: str) -> str:
    return f"agent:{name}"


def channel_topic(name: str) -> str:
    return f"channel:{name}"


class TurnEvent(Struct, frozen=True, kw_only=True):
    """A step in a turn's life. Text, reasoning and tool steps are previews, and are not stored."""

    room_id: str
    turn_id: int
    request_id: int
    agent: str
    kind: Literal["queued", "started", "text", "reasoning", "tool", "ended"]
    text: str | None = None
    offset: int | None = None  # How many characters of its kind came before this delta.
    position: int | None = None
    tool: Tool | None = None
    outcome: Outcome | None = None


class QueueMoved(Struct, frozen=True):
    """The turns that now wait for one agent, in their order."""

    turn_ids: tuple[int, ...]


class MessageChanged(Struct, frozen=True):
    """A stored message was recalled."""

    message: Message


class RequestEnded(Struct, frozen=True):
    room_id: str
    request_id: int


class RoomChanged(Struct, frozen=True):
    action: Literal["created", "updated", "deleted"]
    room: Room


class TaskChanged(Struct, frozen=True):
    action: Literal["created", "switched", "deleted", "paused", "updated"]
    task: TaskView
    request_id: int | None = None  # For `switched`: the command.


class TasksListed(Struct, frozen=True):
    tasks: list[TaskView]


class BoardChanged(Struct, frozen=True):
    room_id: str
    cards: list[Card]  # With briefs and results cut short.


class BoardDue(Struct, frozen=True):
    """Something happened in a task, after which more may be able to run."""

    room_id: str


class TeamChanged(Struct, frozen=True):
    """An agent's or a channel's settings or status changed."""


class ConfigChanged(Struct, frozen=True):
    pass


class Assignment(Struct, frozen=True, kw_only=True):
    """A turn that is stored as started, for its agent's actor to run."""

    room_id: str
    turn_id: int
    request_id: int
    attempt_key: str
    session_id: str | None
    room_name: str
    prompt: Prompt
    attachments: tuple[Attachment, ...]
    watchers: tuple[str, ...]  # The topics that get its previews.
    branch: str | None = None  # If it is to run in its task's worktree.
    snapshot: Snapshot | None = None  # From before this attempt, if an earlier process took one.


class StopTurn(Struct, frozen=True):
    turn_id: int
    attempt_key: str
    session_id: str | None
    snapshot: Snapshot | None = None


class Decision(Struct, frozen=True):
    """A person's or the policy's answer to what a running turn has asked."""

    attempt_key: str
    ask_id: str
    granted: bool
    text: str


class QuestionChanged(Struct, frozen=True):
    action: Literal["new", "resolved", "cancelled", "rejected"]
    question: Question


class AgentConfigured(Struct, frozen=True):
    agent: Agent  # With its secrets.
    limits: Limits
    secret_variables: frozenset[str]  # Those that any agent or channel takes a secret from.


class Reconnect(Struct, frozen=True):
    """A channel's connection settings changed."""


class Missed(Struct, frozen=True):
    """Events may have been lost, so the follower must read its open work. Every feed starts with this."""


Event = (
    Missed
    | Message
    | MessageChanged
    | TurnEvent
    | QueueMoved
    | RequestEnded
    | RoomChanged
    | TaskChanged
    | TasksListed
    | BoardChanged
    | BoardDue
    | TeamChanged
    | ConfigChanged
    | Assignment
    | StopTurn
    | Decision
    | Restore
    | QuestionChanged
    | AgentConfigured
    | Preparing
    | Delivery
    | Draft
    | LivePost
    | Reconnect
)
Addressed = tuple[str, Event]  # A topic, and an event for its followers.


class GrowingText:
    """Puts deltas together. After a gap it stops growing: a preview may be short, but not wrong."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0

    def add(self, delta: str, offset: int | None = None) -> None:
        if offset in (None, self._length):
            self._parts.append(delta)
            self._length += len(delta)

    def __len__(self) -> int:
        return self._length

    def __str__(self) -> str:
        self._parts = ["".join(self._parts)]
        return self._parts[0]
