"""Direct mode: one agent's own sessions, with no room and no transcript."""

import uuid
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Literal

import msgspec
from fastapi import APIRouter
from pydantic import AliasChoices, ConfigDict, Field, RootModel
from sse_starlette import EventSourceResponse, ServerSentEvent

from agw_actors.actors.agent.console import ConsoleEvent
from agw_actors.domain.errors import Refused
from agw_actors.domain.stream import Ask, End, Outcome, Reasoning, Text, Tool
from agw_actors.domain.team import AgentState
from agw_actors.usecases.views import check_console_may_use
from serve_app.door import TheVisit
from serve_app.frames import ToolStep
from serve_app.routers.agents import get_agent
from serve_app.routers.paging import Page
from serve_app.schemas import Done, Schema
from serve_app.team_schemas import GuardianOut
from serve_app.web import TheWeb

router = APIRouter(prefix="/api/agents/{name}", tags=["console"])

_KINDS: dict[type, str] = {Text: "text", Reasoning: "reasoning", Tool: "tool", Ask: "question", End: "ended"}


class TestResult(Schema):
    state: AgentState
    detail: str
    guardian: GuardianOut | None


class NewSession(Schema):
    title: str = Field("Console", max_length=200)


class SessionOut(Schema):
    id: str
    title: str
    updated_at: float | None


class Said(Schema):
    id: int = Field(description="Its place in the session.")
    role: Literal["user", "assistant"]
    content: str


class PromptIn(Schema):
    content: str = Field(min_length=1, max_length=1_000_000, validation_alias=AliasChoices("content", "text"))


class ReplyIn(Schema):
    answer: str = Field(min_length=1, description="For a permission: `approve` or `deny`.")


class _SessionEvent(Schema):
    model_config = ConfigDict(extra="allow")

    session_id: str


class SessionDelta(_SessionEvent):
    type: Literal["text", "reasoning"]
    delta: str


class SessionTool(_SessionEvent, ToolStep):
    type: Literal["tool"]


class SessionQuestion(_SessionEvent):
    type: Literal["question"]
    id: str
    kind: Literal["permission", "question"]
    text: str
    options: list[str]


class SessionEnded(_SessionEvent):
    type: Literal["ended"]
    outcome: Outcome
    text: str
    error: str


class SessionEvent(RootModel[SessionDelta | SessionTool | SessionQuestion | SessionEnded]):
    """The data of one server-sent event."""


@router.post("/test")
async def test_agent(name: str, web: TheWeb) -> TestResult:
    """Probes its backend now, without calling a model."""
    status = await web.console(name, "test")
    guardian = GuardianOut.of(status.coverage, await get_agent(name, web))
    return TestResult(state=status.state, detail=status.detail, guardian=guardian)


@router.get("/sessions")
async def list_sessions(name: str, page: Page, web: TheWeb) -> list[SessionOut]:
    sessions = sorted(await web.console(name, "sessions"), key=lambda session: session.updated_at or 0)
    return [SessionOut.model_validate(session) for session in page.of(sessions, lambda session: session.id)]


@router.post("/sessions")
async def create_session(name: str, web: TheWeb, session: NewSession | None = None) -> SessionOut:
    return SessionOut.model_validate(await web.console(name, "create", (session or NewSession()).title))


@router.delete("/sessions/{session_id}")
async def delete_session(name: str, session_id: str, web: TheWeb) -> Done:
    await web.ledger.run(check_console_may_use, name, session_id)
    await web.console(name, "delete", session_id)
    return Done()


@router.get("/sessions/{session_id}/messages")
async def list_messages(name: str, session_id: str, page: Page, web: TheWeb) -> list[Said]:
    history = await web.console(name, "history", session_id)
    messages = [Said(id=place, role=said.role, content=said.text) for place, said in enumerate(history, 1)]
    return page.of(messages, lambda said: str(said.id))


@router.post("/sessions/{session_id}/prompt")
async def prompt(name: str, session_id: str, prompt: PromptIn, web: TheWeb) -> Done:
    """Returns at once; the answer comes on `events`. A room's session is refused."""
    await web.ledger.run(check_console_may_use, name, session_id)
    await web.console(name, "prompt", session_id, prompt.content)
    return Done()


@router.post("/sessions/{session_id}/abort")
async def abort(name: str, session_id: str, web: TheWeb) -> Done:
    await web.console(name, "abort", session_id)
    return Done()


@router.post("/questions/{question_id}/reply")
async def reply(name: str, question_id: str, reply: ReplyIn, web: TheWeb) -> Done:
    await web.console(name, "reply", question_id, reply.answer)
    return Done()


@router.post("/questions/{question_id}/reject")
async def reject(name: str, question_id: str, web: TheWeb) -> Done:
    await web.console(name, "reply", question_id, None)
    return Done()


@router.get("/events", response_class=EventSourceResponse, responses={200: {"model": SessionEvent}})
async def events(name: str, visit: TheVisit, web: TheWeb) -> EventSourceResponse:
    """Server-sent events: `text`, `reasoning`, `tool`, `question` and `ended`, each with its `session_id`."""
    follower = uuid.uuid4().hex
    first = await web.console(name, "poll", follower)  # Once the response has begun, nothing is missed.

    async def stream(batch: list[ConsoleEvent]) -> AsyncIterator[ServerSentEvent]:
        yield ServerSentEvent(comment="connected")
        with suppress(Refused):  # The client connects again, and is then told why.
            while visit.is_valid:
                for each in batch:
                    kind = _KINDS[type(each.event)]
                    fields = {"type": kind, "session_id": each.session_id, **msgspec.to_builtins(each.event)}
                    yield ServerSentEvent(SessionEvent.model_validate(fields).model_dump_json(), event=kind)
                batch = await web.console(name, "poll", follower)

    return EventSourceResponse(stream(first), send_timeout=30)
