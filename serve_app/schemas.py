"""What the API takes and gives, under its public names."""

import uuid
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from agw_actors.domain.attachments import MOST_FILES
from agw_actors.domain.board import Card, CardState
from agw_actors.domain.listings import ChangeKind, OutsideReason
from agw_actors.domain.messages import Attachment, Inbound, Message, Person, Role
from agw_actors.domain.questions import Question
from agw_actors.domain.reviews import Risk
from agw_actors.domain.rooms import DEFAULT_ROOM, RoomKind
from agw_actors.domain.tasks import TaskStatus
from agw_actors.domain.team import Agent, AgentState, AsksFirst, ChannelSettings, ChannelState, Coverage
from agw_actors.usecases.views import AgentView, ChannelView, Overview

VERSION = version("agw")
_READ_ONLY = ("status", "pairing_code", "pairing_expires_at")
_FOR_MEMBERS = {"name", "type", "enabled", "is_master", "description", "aliases"}


class Schema(BaseModel):
    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


class Problem(Schema):
    detail: str


class Done(Schema):
    ok: bool = True


class FileIn(Schema):
    """What `POST /api/files` gave."""

    id: str
    name: str
    media_type: str = ""


class FileOut(FileIn):
    size: int


class FileChangeOut(Schema):
    path: str
    kind: ChangeKind
    outside: OutsideReason | None = Field(description="Why no snapshot holds it. It then cannot be undone.")


class ListingOut(Schema):
    """The files that a turn changed."""

    turn_id: int
    files: list[FileChangeOut] = Field(description="The first 20.")
    total: int
    overlapped: bool = Field(description="Another turn was at work in that folder.")


class ConcernOut(Schema):
    rule: str
    reason: str


class QuestionOut(Schema):
    request_id: str = Field(description="The question's own id, by which it is answered.")
    task_id: str
    message_id: int = Field(description="The person's message whose work asks.")
    kind: Literal["question", "approval"]
    agent: str
    text: str
    options: tuple[str, ...]
    parked: bool
    notice_id: int | None = Field(description="AGW's message that shows it.")
    risk: Risk | None = Field(description="Of an approval. In a chat, `high` needs an owner.")
    concerns: list[ConcernOut]

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(
            request_id=str(question.id),
            task_id=question.room_id,
            message_id=question.request_id,
            kind="approval" if question.ask.kind == "permission" else "question",
            agent=question.agent,
            text=question.ask.text,
            options=question.ask.options,
            parked=question.state == "parked",
            notice_id=question.notice_id,
            risk=question.review.risk if question.review else None,
            concerns=[
                ConcernOut(rule=concern.rule, reason=concern.reason.en)
                for concern in (question.review.concerns if question.review else ())
            ],
        )


class AnswerIn(Schema):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    request_id: str
    answer: str = Field(
        max_length=100_000, description="For an approval: `approve`, `approve_for_task` or `deny`."
    )


class ChatIn(Schema):
    content: str
    files: tuple[FileIn, ...] = Field((), max_length=MOST_FILES)
    task_id: str = Field(DEFAULT_ROOM, description="The room's id.")
    client_id: str | None = Field(None, max_length=200, description="A repeat is the same message.")

    def inbound(self, sender: Person, files: tuple[Attachment, ...]) -> Inbound:
        # Without the client's id it still needs one: the call to the ledger may be repeated.
        message_id = self.client_id or uuid.uuid4().hex
        return Inbound(
            id=message_id, where=self.task_id, sender=sender, text=self.content.strip(), files=files
        )


class MessageOut(Schema):
    id: int
    task_id: str
    role: Role
    sender: str
    content: str
    files: list[FileOut]
    request_id: int | None
    turn_id: int | None = Field(description="For an answer, the turn that wrote it.")
    ignored: str | None = Field(description="Why a person's message woke nobody.")
    changes: ListingOut | None
    created_at: datetime

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(
            id=message.id,
            task_id=message.room_id,
            role=message.role,
            sender=message.sender,
            content=message.content,
            files=[FileOut.model_validate(file) for file in message.files],
            request_id=message.request_id,
            turn_id=message.turn_id,
            ignored=message.ignored,
            changes=ListingOut.model_validate(message.changes) if message.changes else None,
            created_at=_moment(message.created_at),
        )


class RoomOut(Schema):
    id: str
    name: str
    kind: RoomKind = Field(description="What is written in a `chat` or `topic` shows on its platform too.")


class TaskOut(Schema):
    id: str
    name: str
    status: TaskStatus
    confirm: bool = Field(description="Each plan is held until somebody starts it.")
    plan_id: int | None = Field(description="The plan that is held, if one is.")
    branch: str | None = Field(description="Its git branch, once an agent with `isolation` has worked in it.")


class CardOut(Schema):
    id: int = Field(description="Its number on the board, from 1.")
    agent: str
    brief: str
    state: CardState
    depends_on: tuple[int, ...]
    replaces: int | None
    result: str | None = Field(description="The answer, or why it failed.")
    outdated: bool = Field(description="Work that it builds on has been replaced since it started.")

    @classmethod
    def of(cls, card: Card) -> Self:
        return cls(
            id=card.number,
            agent=card.agent,
            brief=card.brief,
            state=card.state,
            depends_on=card.depends_on,
            replaces=card.replaces,
            result=card.result,
            outdated=card.outdated,
        )


class GuardianOut(Schema):
    """What Guardian can do about an agent that runs tools, as of its last probe."""

    asks_first: AsksFirst = Field(description="Whether its backend asks before commands and edits.")
    guarded: bool = Field(description="It always asks, and is not `trusted`. If not, it serves only owners.")
    can_undo: bool

    @classmethod
    def of(cls, coverage: Coverage | None, agent: Agent) -> Self | None:
        if coverage is None:
            return None
        return cls(
            asks_first=coverage.asks_first,
            guarded=coverage.guards(agent),
            can_undo=coverage.workspace is not None,
        )


class AgentStatus(Schema):
    state: AgentState
    detail: str
    guardian: GuardianOut | None = Field(description="Null if it runs no tools.")
    has_console: bool
    running: int
    queued: int


class AgentOut(Agent):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    status: AgentStatus

    @classmethod
    def of(cls, view: AgentView) -> Self:
        status = {
            "state": view.status.state,
            "detail": view.status.detail,
            "guardian": GuardianOut.of(view.coverage, view.settings),
            "has_console": view.has_console,
            "running": view.running,
            "queued": view.queued,
        }
        return cls.model_validate({**dict(view.settings), "status": status})

    def for_members(self) -> Self:
        """What `/users` tells."""
        status = self.status.model_copy(update={"detail": "", "has_console": False})
        return self.model_validate({**self.model_dump(include=_FOR_MEMBERS), "status": status})


class ChannelStatus(Schema):
    state: ChannelState
    detail: str
    unsent: int
    calls_this_month: int = Field(description="AGW's calls to the platform's API.")
    last_pong_at: datetime | None
    last_event_at: datetime | None


class ChannelOut(ChannelSettings):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    status: ChannelStatus
    pairing_code: str = Field(description="`/pair <code>` in a chat makes the sender an owner.")
    pairing_expires_at: datetime

    @classmethod
    def of(cls, view: ChannelView) -> Self:
        return cls.model_validate(
            {
                **dict(view.settings),
                "status": {
                    "state": view.status.state,
                    "detail": view.status.detail,
                    "unsent": view.unsent,
                    "calls_this_month": view.calls_this_month,
                    "last_pong_at": view.vitals.last_pong_at,
                    "last_event_at": view.vitals.last_event_at,
                },
                "pairing_code": view.pairing.code,
                "pairing_expires_at": _moment(view.pairing.expires_at),
            }
        )


class NodeOut(Schema):
    name: str
    address: str
    state: Literal["connected", "gone"]
    actors: tuple[str, ...] = Field(description="Such as `ledger`, `web` and `agent:coder`.")


class StatusOut(Schema):
    name: str
    version: str
    uptime_seconds: float
    dashboard_url: str | None = Field(description="Ray's dashboard.")
    agents: list[AgentOut]
    channels: list[ChannelOut]
    nodes: list[NodeOut]

    @classmethod
    def of(cls, overview: Overview, name: str, dashboard_url: str | None) -> Self:
        return cls(
            name=name,
            version=VERSION,
            uptime_seconds=datetime.now(UTC).timestamp() - overview.started_at,
            dashboard_url=dashboard_url,
            agents=[AgentOut.of(agent) for agent in overview.agents],
            channels=[ChannelOut.of(channel) for channel in overview.channels],
            nodes=[NodeOut.model_validate(node) for node in overview.nodes],
        )

    def for_members(self) -> Self:
        agents = [agent.for_members() for agent in self.agents]
        return self.model_copy(update={"agents": agents, "channels": [], "nodes": [], "dashboard_url": None})


def writable(fields: dict[str, Any]) -> dict[str, Any]:
    """Leaves out what only reads have, so that a client can send back what it read."""
    return {key: value for key, value in fields.items() if key not in _READ_ONLY}


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
