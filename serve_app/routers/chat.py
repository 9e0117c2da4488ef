import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Path, Query, WebSocket
from pydantic import Field

from agw_actors.store.messages import NEWEST
from agw_actors.usecases.question_answers import answer_from_web
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.views import request_result
from serve_app.door import TheVisit, TheVisitor, for_members
from serve_app.frames import ClientFrame, ServerFrame
from serve_app.routers.paging import Page
from serve_app.schemas import AnswerIn, ChatIn, Done, FileOut, ListingOut, QuestionOut, Schema
from serve_app.sockets import Socket
from serve_app.web import TheWeb

router = APIRouter(tags=["chat"])


class Accepted(Done):
    message_id: int


class RequestOut(Schema):
    state: Literal["running", "completed", "failed", "cancelled", "paused"]
    waiting: bool = Field(description="It is paused, and goes on when a person answers or raises a budget.")
    answer: str | None
    files: list[FileOut]
    changes: list[ListingOut]


class Frames(Schema):
    client: ClientFrame
    server: ServerFrame


@router.post("/api/chat")
@for_members
async def chat(message: ChatIn, visitor: TheVisitor, web: TheWeb) -> Accepted:
    """Answers once the message is on disk."""
    return Accepted.model_validate({"message_id": await web.accept(message, visitor)})


@router.get("/api/requests/{request_id}")
@for_members
async def get_request(
    request_id: Annotated[int, Path(ge=0, le=NEWEST)],
    visit: TheVisit,
    web: TheWeb,
    wait: Annotated[float, Query(ge=0, le=3_600)] = 0,
) -> RequestOut:
    """Answers once all the work that the message caused has ended, or after `wait` seconds."""
    deadline = asyncio.get_running_loop().time() + wait
    with web.hub.watch_request(request_id) as maybe_ended:
        result = await web.ledger.run(request_result, request_id, visit.visitor)
        while result.state == "running" and asyncio.get_running_loop().time() < deadline:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    await maybe_ended.wait()
            maybe_ended.clear()
            if not visit.is_valid:
                raise HTTPException(401, "The login has ended.")
            result = await web.ledger.run(request_result, request_id, visit.visitor)
    return RequestOut.model_validate(result)


@router.get("/api/questions")
@for_members
async def list_questions(page: Page, visitor: TheVisitor, web: TheWeb) -> list[QuestionOut]:
    """The questions and approvals that wait for a person."""
    questions = [each for each in await web.ledger.run(waiting_questions) if visitor.sees(each.room_id)]
    return [QuestionOut.of(question) for question in page.of(questions, lambda question: str(question.id))]


@router.post("/api/question")
@for_members
async def answer_question(answer: AnswerIn, visitor: TheVisitor, web: TheWeb) -> Done:
    await web.ledger.run(answer_from_web, answer.request_id, answer.answer, visitor)
    return Done()


@router.get("/ws")
@for_members
async def describe_socket() -> Frames:
    """A WebSocket, which takes the page's cookie or `?token=`. The schema lists its frames."""
    raise HTTPException(426, "This is a WebSocket.")


@router.websocket("/ws")
@for_members
async def socket(websocket: WebSocket, visit: TheVisit, web: TheWeb) -> None:
    await Socket(websocket, web, visit).serve()
