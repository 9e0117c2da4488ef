"""What the API takes and gives of rooms, messages and boards, under its public names."""

import uuid
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from agw_actors.domain.attachments import MOST_FILES
from agw_actors.domain.board import Card, CardState
from agw_actors.domain.listings import ChangeKind, OutsideReason
from agw_actors.domain.messages import Attachment, Inbound, Message, Person, Role
from agw_actors.domain.questions import Question
from agw_actors.domain.reviews import Risk
from agw_actors.domain.rooms import DEFAULT_ROOM, RoomKind
from agw_actors.domain.tasks import TaskStatus

VERSION = version("agw")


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
            created_at=datetime.fromtimestamp(message.created_at, UTC),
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
