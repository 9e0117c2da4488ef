"""One client of `/ws`: what it asks, and the bounded queue of what it is owed."""

import asyncio
from collections import deque
from contextlib import suppress

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from agw_actors.domain.errors import Refused, describe_problems
from agw_actors.store.messages import page_after
from agw_actors.usecases.board_views import short_board
from agw_actors.usecases.question_answers import answer_from_web
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.views import get_room
from serve_app import frames
from serve_app.hub import Outgoing
from serve_app.schemas import CardOut, MessageOut, QuestionOut, Schema
from serve_app.visits import Visit
from serve_app.web import Web

# A client that falls behind first misses previews. Further behind, it is cut off, and resumes with `after`.
_DROP_PREVIEWS_AT = 8_000_000
_CUT_OFF_AT = 40_000_000
_CATCH_UP_PAGE = 200
_LOGIN_CHECK_SECONDS = 2

_LOGIN_ENDED = 4401
_START_OVER = 1013


class _Close(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code = code
        self.reason = reason


class Socket:
    def __init__(self, websocket: WebSocket, web: Web, visit: Visit) -> None:
        self.visit = visit
        self._websocket = websocket
        self._web = web
        self._last_sent: dict[str, int] = {}  # The rooms that it follows, and the last message sent of each.
        self._queue: deque[Outgoing] = deque()
        self._queued_size = 0
        self._has_frames = asyncio.Event()
        self._cut_off = asyncio.Event()
        self._must_resubscribe = False
        # Held while a client's frame is answered, so that `chat_ack` and a catch-up come before what follows.
        self._sending = asyncio.Lock()

    async def serve(self) -> None:
        await self._websocket.accept()
        self._web.hub.listeners.add(self)
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._keep_sending())
                tasks.create_task(self._keep_watch())
                await self._keep_receiving()
        except* _Close as closing:
            [close, *_] = closing.exceptions
            if isinstance(close, _Close):
                with suppress(RuntimeError, TimeoutError, WebSocketDisconnect):
                    async with asyncio.timeout(1):
                        await self._websocket.close(close.code, close.reason)
        except* WebSocketDisconnect:
            pass
        finally:
            self._web.hub.listeners.discard(self)
            self._web.hub.watchers.discard(self)
            for room_id in self._last_sent:
                self._web.hub.unfollow(self, room_id)

    def push(self, frame: Outgoing) -> None:
        if self._queued_size > _CUT_OFF_AT or self._cut_off.is_set():
            self._cut_off.set()
        elif not (frame.is_preview and self._queued_size > _DROP_PREVIEWS_AT):
            self._queue.append(frame)
            self._queued_size += len(frame.json)
            self._has_frames.set()

    def resubscribe(self) -> None:
        self._must_resubscribe = True
        self._has_frames.set()

    async def _keep_receiving(self) -> None:
        while (received := await self._websocket.receive())["type"] != "websocket.disconnect":
            self._check_login()
            async with self._sending:
                try:
                    json = received.get("text") or received.get("bytes") or ""
                    await self._answer(frames.CLIENT_FRAME.validate_json(json))
                except ValidationError as error:
                    await self._send(frames.Error(detail=describe_problems(error.errors())[:500]))
                except Refused as refusal:
                    await self._send(frames.Error(detail=str(refusal)))
        raise WebSocketDisconnect

    async def _answer(self, frame: frames.ClientFrame) -> None:
        if isinstance(frame, frames.Chat | frames.Subscribe) and not self.visit.visitor.sees(frame.task_id):
            await self._web.visits.look_up(self.visit)  # The room may be newer than what the feed has told.
        match frame:
            case frames.Chat():
                await self._send(await self._accept(frame))
            case frames.Subscribe():
                self.visit.visitor.in_room(frame.task_id)
                await self._web.ledger.run(get_room, frame.task_id)
                await self._subscribe(frame.task_id, frame.after)
            case frames.Unsubscribe():
                self._last_sent.pop(frame.task_id, None)
                self._web.hub.unfollow(self, frame.task_id)
                self._forget_frames_of(frame.task_id)
            case frames.Watch():
                self._web.hub.watchers.add(self)
            case frames.QuestionAnswer():
                await self._web.ledger.run(
                    answer_from_web, frame.request_id, frame.answer, self.visit.visitor
                )
            case frames.Ping():
                await self._send(frames.Pong())

    async def _accept(self, chat: frames.Chat) -> frames.ChatAck:
        try:
            message_id = await self._web.accept(chat, self.visit.visitor)
        except Refused as refusal:
            return frames.ChatAck(ok=False, client_id=chat.client_id, detail=str(refusal))
        return frames.ChatAck(ok=True, client_id=chat.client_id, message_id=message_id)

    async def _subscribe(self, room_id: str, after: int | None) -> None:
        hub = self._web.hub
        if after is None:
            after = self._last_sent.get(room_id, hub.last_message_id)
        # What is queued is either in the snapshot or read again below. What comes from now on is queued.
        self._forget_frames_of(room_id)
        self._last_sent[room_id] = after
        up_to = hub.last_message_id
        turns = hub.follow(self, room_id)
        try:
            board = [CardOut.of(card) for card in await self._web.ledger.run(short_board, room_id)]
            questions = [
                QuestionOut.of(each) for each in await self._web.ledger.run(waiting_questions, room_id)
            ]
            await self._send(
                frames.Subscribed(task_id=room_id, turns=turns, board=board, questions=questions)
            )
            await self._catch_up(room_id, up_to)
        except Refused:
            raise _Close(_START_OVER, "The ledger does not answer. Subscribe again.") from None

    async def _catch_up(self, room_id: str, up_to: int) -> None:
        while self._last_sent[room_id] < up_to:
            page = await self._web.ledger.read(page_after, room_id, self._last_sent[room_id], _CATCH_UP_PAGE)
            page = [message for message in page if message.id <= up_to]
            for message in page:
                await self._send(frames.Log(data=MessageOut.of(message)))
            self._last_sent[room_id] = page[-1].id if page else up_to

    def _forget_frames_of(self, room_id: str) -> None:
        self._queue = deque(frame for frame in self._queue if frame.room_id != room_id)
        self._queued_size = sum(len(frame.json) for frame in self._queue)

    async def _keep_sending(self) -> None:
        while await self._has_frames.wait():
            async with self._sending:
                if self.visit.digest:  # The admin's login is dearer to check, and opens every room anyway.
                    self._check_login()
                if self._must_resubscribe:
                    self._must_resubscribe = False
                    for room_id in list(self._last_sent):
                        await self._subscribe(room_id, None)
                elif self._queue:
                    await self._send_next()
                else:
                    self._has_frames.clear()

    async def _send_next(self) -> None:
        frame = self._queue.popleft()
        self._queued_size -= len(frame.json)
        if frame.room_id and frame.message_id:
            if frame.message_id <= self._last_sent[frame.room_id]:
                return
            self._last_sent[frame.room_id] = frame.message_id
        await self._send_json(frame.json)

    async def _keep_watch(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOGIN_CHECK_SECONDS):
                    await self._cut_off.wait()
                raise _Close(_START_OVER, "The client reads too slowly. Subscribe again, with `after`.")
            self._check_login()

    def _check_login(self) -> None:
        if not self.visit.is_valid:
            raise _Close(_LOGIN_ENDED, "The login has ended.")
        if self.visit.has_changed:
            raise _Close(_START_OVER, "Your rooms have changed. Subscribe again.")

    async def _send(self, frame: Schema) -> None:
        await self._send_json(frame.model_dump_json())

    async def _send_json(self, json: str) -> None:
        if WebSocketState.DISCONNECTED in (self._websocket.client_state, self._websocket.application_state):
            raise WebSocketDisconnect
        await self._websocket.send_text(json)
