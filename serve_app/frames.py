"""The frames of `/ws`. Each is JSON with a `type`."""

from typing import Annotated, Literal, Self

from pydantic import Field, TypeAdapter

from agw_actors.domain.events import TurnEvent
from agw_actors.domain.rooms import DEFAULT_ROOM
from agw_actors.domain.stream import Outcome
from agw_actors.store.messages import NEWEST
from serve_app.schemas import AnswerIn, CardOut, ChatIn, MessageOut, QuestionOut, RoomOut, Schema, TaskOut
from serve_app.team_schemas import StatusOut


class Subscribe(Schema):
    """Adds a room to those that the socket follows."""

    type: Literal["subscribe"]
    task_id: str = DEFAULT_ROOM
    after: int | None = Field(None, ge=0, le=NEWEST, description="First send all that follows this message.")


class Unsubscribe(Schema):
    type: Literal["unsubscribe"]
    task_id: str = DEFAULT_ROOM


class Watch(Schema):
    """Asks for every room's `question` frames, and for `unread`."""

    type: Literal["watch"]


class Chat(ChatIn):
    type: Literal["chat"]


class QuestionAnswer(AnswerIn):
    type: Literal["question_answer"]


class Ping(Schema):
    type: Literal["ping"]


ClientFrame = Annotated[
    Subscribe | Unsubscribe | Watch | Chat | QuestionAnswer | Ping, Field(discriminator="type")
]
CLIENT_FRAME: TypeAdapter[ClientFrame] = TypeAdapter(ClientFrame)


class ToolStep(Schema):
    call_id: str
    name: str
    state: Literal["running", "completed", "failed"]
    summary: str


class OpenTurn(Schema):
    turn_id: int
    request_id: int
    agent: str
    position: int | None = Field(description="Its place in the queue, or null once it runs.")
    text: str
    reasoning: str
    tools: list[ToolStep]


class Subscribed(Schema):
    """May come again unasked, after a restart inside the gateway. Its turns replace those known before."""

    type: Literal["subscribed"] = "subscribed"
    task_id: str
    turns: list[OpenTurn]
    board: list[CardOut]
    questions: list[QuestionOut]


class ChatAck(Schema):
    type: Literal["chat_ack"] = "chat_ack"
    ok: bool
    client_id: str | None
    message_id: int | None = None
    detail: str | None = None


class Log(Schema):
    type: Literal["log"] = "log"
    data: MessageOut


class LogChanged(Schema):
    """A message was recalled. This replaces the one with its id."""

    type: Literal["log_changed"] = "log_changed"
    data: MessageOut


class Unread(Schema):
    """A person or an agent wrote in a room that the socket does not follow."""

    type: Literal["unread"] = "unread"
    task_id: str


class AgentEventData(Schema):
    task_id: str
    turn_id: int
    request_id: int
    agent: str
    kind: Literal["queued", "started", "text", "reasoning", "tool", "ended"] = Field(
        description="`started` may come again, and the turn's text then starts over."
    )
    text: str | None
    offset: int | None = Field(description="How many code points of its kind came before this delta.")
    position: int | None
    tool: ToolStep | None
    outcome: Outcome | None


class AgentEvent(Schema):
    type: Literal["agent_event"] = "agent_event"
    data: AgentEventData

    @classmethod
    def of(cls, event: TurnEvent) -> Self:
        return cls(
            data=AgentEventData(
                task_id=event.room_id,
                turn_id=event.turn_id,
                request_id=event.request_id,
                agent=event.agent,
                kind=event.kind,
                text=event.text,
                offset=event.offset,
                position=event.position,
                tool=ToolStep.model_validate(event.tool) if event.tool else None,
                outcome=event.outcome,
            )
        )


class RequestEnd(Schema):
    """All the work that a message caused has ended."""

    type: Literal["request_ended"] = "request_ended"
    task_id: str
    request_id: int


class Tasks(Schema):
    type: Literal["tasks"] = "tasks"
    action: Literal["list", "created", "switched", "deleted", "paused", "updated"]
    data: TaskOut | list[TaskOut] = Field(description="An array for `list`, which answers `/tasks`.")
    request_id: int | None = Field(None, description="For `switched`: the command that asked for it.")


class BoardFrame(Schema):
    """The whole board. Long briefs and results are cut; the board's route has them whole."""

    type: Literal["board"] = "board"
    task_id: str
    data: list[CardOut]


class QuestionFrame(Schema):
    type: Literal["question"] = "question"
    action: Literal["new", "resolved", "cancelled", "rejected"]
    data: QuestionOut


class Rooms(Schema):
    type: Literal["rooms"] = "rooms"
    action: Literal["created", "updated", "deleted"]
    data: RoomOut


class StatusFrame(Schema):
    type: Literal["status"] = "status"
    data: StatusOut


class Pong(Schema):
    type: Literal["pong"] = "pong"


class Error(Schema):
    type: Literal["error"] = "error"
    detail: str


ServerFrame = Annotated[
    Subscribed
    | ChatAck
    | Log
    | LogChanged
    | Unread
    | AgentEvent
    | RequestEnd
    | Tasks
    | BoardFrame
    | QuestionFrame
    | Rooms
    | StatusFrame
    | Pong
    | Error,
    Field(discriminator="type"),
]
