import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Path, Query, WebSocket

from agw_actors.store.messages import NEWEST
from agw_actors.usecases.accept import accept_message
from agw_actors.usecases.views import request_result
from serve_app.frames import ClientFrame, ServerFrame
from serve_app.guard import token_of
from serve_app.schemas import ChatIn, Done, Schema
from serve_app.sockets import Socket
from serve_app.web import TheWeb

router = APIRouter(tags=["chat"])


class Accepted(Done):
    message_id: int


class RequestOut(Schema):
    state: Literal["running", "completed", "failed", "cancelled", "paused"]
    answer: str | None


class Frames(Schema):
    client: ClientFrame
    server: ServerFrame


@router.post("/api/chat")
async def chat(message: ChatIn, web: TheWeb) -> Accepted:
    """Answers once the message is on disk."""
    return Accepted.model_validate({"message_id": await web.ledger.run(accept_message, message.inbound())})


@router.get("/api/requests/{request_id}")
async def get_request(
    request_id: Annotated[int, Path(ge=0, le=NEWEST)],
    web: TheWeb,
    wait: Annotated[float, Query(ge=0, le=3_600)] = 0,
) -> RequestOut:
    """Answers once all the work that the message caused has ended, or after `wait` seconds."""
    deadline = asyncio.get_running_loop().time() + wait
    with web.hub.watch_request(request_id) as maybe_ended:
        result = await web.ledger.run(request_result, request_id)
        while result.state == "running" and asyncio.get_running_loop().time() < deadline:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(deadline):
                    await maybe_ended.wait()
            maybe_ended.clear()
            result = await web.ledger.run(request_result, request_id)
    return RequestOut.model_validate(result)


@router.get("/ws")
async def describe_socket() -> Frames:
    """A WebSocket, which takes the page's cookie or `?token=`. The schema lists its frames."""
    raise HTTPException(426, "This is a WebSocket.")


@router.websocket("/ws")
async def socket(websocket: WebSocket, web: TheWeb) -> None:
    await Socket(websocket, web, token_of(websocket, web)).serve()
