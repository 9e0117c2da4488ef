"""What one web replica holds: its line to the ledger, the settings, and the hub that the feed fills."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import Depends
from starlette.requests import HTTPConnection

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.access import Asker
from agw_actors.domain.errors import NotFound, Unavailable
from agw_actors.domain.events import (
    BOARD,
    WEB,
    BoardChanged,
    ConfigChanged,
    Event,
    MessageChanged,
    Missed,
    QuestionChanged,
    QueueMoved,
    RequestEnded,
    RoomChanged,
    TaskChanged,
    TasksListed,
    TeamChanged,
    TurnEvent,
    agent_topic,
    channel_topic,
)
from agw_actors.domain.messages import Message
from agw_actors.domain.visitors import Visitor
from agw_actors.store.files import describe_files
from agw_actors.store.messages import shows_file
from agw_actors.usecases import views
from agw_actors.usecases.accept import accept_message
from agw_actors.usecases.configuration import WebSettings, web_settings
from agw_actors.usecases.room_actions import act_in_room
from agw_actors.usecases.visitors import has_uploaded
from serve_app import frames
from serve_app.hub import Hub
from serve_app.logins import Throttle
from serve_app.scans import Scans
from serve_app.schemas import ChatIn, RoomOut, TaskOut
from serve_app.team_schemas import StatusOut
from serve_app.visits import Visits

CallActor = Callable[..., Awaitable[Any]]  # Takes the actor's name, the method and its arguments.
_CHANGES_STATUS = (TeamChanged, ConfigChanged, Missed)
_CHANGES_RIGHTS = (TeamChanged, RoomChanged, Missed)


async def _no_actors(*_: object) -> None:
    raise ConnectionError


class Web:
    settings: WebSettings

    def __init__(
        self,
        ledger: LedgerClient,
        port: int,
        call_actor: CallActor = _no_actors,
        dashboard_url: str | None = None,
    ) -> None:
        self.ledger = ledger
        self.port = port
        self.hub = Hub()
        self.visits = Visits(ledger)
        self.scans = Scans(ledger)
        self.throttle = Throttle()
        self.checking_password = asyncio.Lock()
        self.ready = asyncio.Event()
        self._call_actor = call_actor
        self._dashboard_url = dashboard_url

    async def status(self) -> StatusOut:
        return self._status_of(await self.ledger.run(views.overview))

    async def accept(self, chat: ChatIn, visitor: Visitor) -> int | None:
        asker = visitor.in_room(chat.task_id)
        for file in chat.files:
            await self.check_may_have(visitor, file.id)
        uploads = [(file.id, file.name, file.media_type) for file in chat.files]
        files = await self.ledger.read(describe_files, uploads) if uploads else ()
        return await self.ledger.run(
            accept_message, chat.inbound(asker.person, files), member_of=asker.member_of
        )

    async def act(
        self,
        asker: Asker,
        room_id: str,
        command: str,
        action: Callable[..., object],
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """Does in a room what that command would, and its transcript says so."""
        key = secrets.token_hex(16)
        if refusal := await self.ledger.run(
            act_in_room, key, asker, room_id, command, action, *args, **kwargs
        ):
            raise refusal

    async def check_may_have(self, visitor: Visitor, file_id: str) -> None:
        """A file is for its uploader, and for those who see a message that has it."""
        if visitor.rooms is None or await self.ledger.run(has_uploaded, visitor.asker, file_id):
            return
        if not await self.ledger.read(shows_file, list(visitor.rooms), file_id):
            raise NotFound("There is no such file. Upload it with POST /api/files.")

    async def console(self, agent: str, method: str, *arguments: object) -> Any:
        """Calls a method of that agent's `Console`."""
        await self.ledger.run(views.check_console_may_use, agent)
        return await self._call(agent_topic(agent), method, *arguments, who=agent)

    async def examine(self, channel: str) -> list[str]:
        problems: list[str] = await self._call(channel_topic(channel), "examine", who=channel)
        return problems

    async def metrics(self) -> bytes:
        text: bytes = await self._call(BOARD, "scrape", who="The board's actor, which keeps the metrics,")
        return text

    async def _call(self, actor: str, method: str, *arguments: object, who: str) -> Any:
        try:
            return await self._call_actor(actor, method, *arguments)
        except ConnectionError:
            raise Unavailable(f"{who} is not running.") from None

    async def follow_ledger(self) -> None:
        async for events in self.ledger.follow(WEB):
            if any(isinstance(event, _CHANGES_RIGHTS) for event in events):
                await self.visits.look_up_all()
            for event in events:
                await self._handle(event)
            if self.hub.listeners and any(isinstance(event, _CHANGES_STATUS) for event in events):
                self.hub.status_changed(self._status_of(await self.ledger.insist(views.overview)))

    async def _handle(self, event: Event) -> None:
        match event:
            case TurnEvent():
                self.hub.turn_moved(event)
            case QueueMoved(turn_ids):
                self.hub.queue_moved(turn_ids)
            case Message():
                self.hub.message_stored(event)
            case MessageChanged(message):
                self.hub.message_changed(message)
            case RequestEnded():
                self.hub.request_ended(event)
            case RoomChanged(action, room):
                self.hub.announce(room.id, frames.Rooms(action=action, data=RoomOut.model_validate(room)))
            case TaskChanged(change, task, request_id):
                data = TaskOut.model_validate(task)
                self.hub.announce(task.id, frames.Tasks(action=change, data=data, request_id=request_id))
            case TasksListed(tasks):
                self.hub.tasks_listed(tasks)
            case QuestionChanged():
                self.hub.question_changed(event)
            case BoardChanged():
                self.hub.board_changed(event)
            case ConfigChanged():
                self.settings = await self.ledger.insist(web_settings)
            case Missed():
                self.settings = await self.ledger.insist(web_settings)
                self.hub.start_over(await self.ledger.insist(views.activity))
                self.ready.set()

    def _status_of(self, overview: views.Overview) -> StatusOut:
        return StatusOut.of(overview, self.settings.config.name, self._dashboard_url)


async def _web_of(connection: HTTPConnection) -> Web:
    web: Web = connection.app.state.web
    return web


TheWeb = Annotated[Web, Depends(_web_of)]
