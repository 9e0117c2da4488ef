"""Hands what the ledger's feed says to the sockets that follow each room."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from msgspec.structs import replace

from agw_actors.domain.events import BoardChanged, GrowingText, QuestionChanged, RequestEnded, TurnEvent
from agw_actors.domain.messages import Message
from agw_actors.domain.stream import Tool
from agw_actors.domain.tasks import TaskView
from agw_actors.usecases.views import Activity
from serve_app import frames
from serve_app.schemas import CardOut, MessageOut, QuestionOut, Schema, TaskOut
from serve_app.team_schemas import StatusOut
from serve_app.visits import Visit


@dataclass(frozen=True, slots=True)
class Outgoing:
    """A frame, serialised once for all who get it."""

    json: str
    room_id: str | None = None
    message_id: int | None = None
    is_preview: bool = False


class Listener(Protocol):
    visit: Visit

    def push(self, frame: Outgoing) -> None: ...
    def resubscribe(self) -> None: ...


@dataclass
class _OpenTurn:
    step: TurnEvent
    text: GrowingText = field(default_factory=GrowingText)
    reasoning: GrowingText = field(default_factory=GrowingText)
    tools: dict[str, Tool] = field(default_factory=dict)


class Hub:
    def __init__(self) -> None:
        self.listeners: set[Listener] = set()
        self.watchers: set[Listener] = set()  # Those that want to hear of all rooms.
        self.last_message_id = 0
        self._followers: defaultdict[str, set[Listener]] = defaultdict(set)
        self._turns: dict[int, _OpenTurn] = {}
        self._waiting: dict[asyncio.Event, int] = {}  # For the end of which request.

    def follow(self, listener: Listener, room_id: str) -> list[frames.OpenTurn]:
        self._followers[room_id].add(listener)
        return [_snapshot(turn) for turn in self._turns.values() if turn.step.room_id == room_id]

    def unfollow(self, listener: Listener, room_id: str) -> None:
        self._followers[room_id].discard(listener)
        if not self._followers[room_id]:
            del self._followers[room_id]

    @contextmanager
    def watch_request(self, request_id: int) -> Iterator[asyncio.Event]:
        """The event is set when the request may have ended."""
        maybe_ended = asyncio.Event()
        self._waiting[maybe_ended] = request_id
        try:
            yield maybe_ended
        finally:
            del self._waiting[maybe_ended]

    def start_over(self, activity: Activity) -> None:
        """After a gap in the feed."""
        self.last_message_id = activity.last_message_id
        known, self._turns = self._turns, {}
        for step in activity.turns:
            turn = known.get(step.turn_id)
            self._turns[step.turn_id] = turn if turn and turn.step == step else _OpenTurn(step)
        for listener in self.listeners:
            listener.resubscribe()
        for maybe_ended in self._waiting:
            maybe_ended.set()

    def announce(self, room_id: str, frame: Schema) -> None:
        """To all who may see the room, whether they follow it or not."""
        _push(_who_see(room_id, self.listeners), frame)

    def status_changed(self, status: StatusOut) -> None:
        admins = {listener for listener in self.listeners if listener.visit.visitor.is_admin}
        _push(admins, frames.StatusFrame(data=status))
        _push(self.listeners - admins, frames.StatusFrame(data=status.for_members()))

    def tasks_listed(self, tasks: list[TaskView]) -> None:
        for listener in self.listeners:
            seen = [TaskOut.model_validate(task) for task in tasks if listener.visit.visitor.sees(task.id)]
            _push([listener], frames.Tasks(action="list", data=seen))

    def message_stored(self, message: Message) -> None:
        self.last_message_id = max(self.last_message_id, message.id)
        self._to_room(message.room_id, frames.Log(data=MessageOut.of(message)), message_id=message.id)
        if message.role != "system":
            elsewhere = self.watchers.difference(self._followers.get(message.room_id, ()))
            _push(_who_see(message.room_id, elsewhere), frames.Unread(task_id=message.room_id))

    def message_changed(self, message: Message) -> None:
        _push(self._followers.get(message.room_id, ()), frames.LogChanged(data=MessageOut.of(message)))

    def board_changed(self, event: BoardChanged) -> None:
        if event.room_id in self._followers:
            cards = [CardOut.of(card) for card in event.cards]
            self._to_room(event.room_id, frames.BoardFrame(task_id=event.room_id, data=cards))

    def question_changed(self, event: QuestionChanged) -> None:
        frame = frames.QuestionFrame(action=event.action, data=QuestionOut.of(event.question))
        room_id = event.question.room_id
        _push(_who_see(room_id, self.watchers.union(self._followers.get(room_id, ()))), frame)

    def request_ended(self, event: RequestEnded) -> None:
        self._to_room(event.room_id, frames.RequestEnd(task_id=event.room_id, request_id=event.request_id))
        for maybe_ended, request_id in self._waiting.items():
            if request_id == event.request_id:
                maybe_ended.set()

    def turn_moved(self, event: TurnEvent) -> None:
        is_preview = event.kind in ("text", "reasoning", "tool")
        known = self._turns.get(event.turn_id)
        if event.kind == "ended":
            if self._turns.pop(event.turn_id, None) is None:
                return  # It was refused at once, and nobody has heard of it.
        elif not is_preview:
            self._turns[event.turn_id] = _OpenTurn(event)
        elif known is None:
            return
        elif event.tool:
            known.tools[event.tool.call_id] = event.tool
        else:
            (known.text if event.kind == "text" else known.reasoning).add(event.text or "", event.offset)
        self._to_room(event.room_id, frames.AgentEvent.of(event), is_preview=is_preview)

    def queue_moved(self, turn_ids: tuple[int, ...]) -> None:
        for position, turn in enumerate(map(self._turns.get, turn_ids), 1):
            if turn and turn.step.kind == "queued" and turn.step.position != position:
                turn.step = replace(turn.step, position=position)
                if turn.step.room_id in self._followers:
                    self._to_room(turn.step.room_id, frames.AgentEvent.of(turn.step), is_preview=True)

    def _to_room(
        self, room_id: str, frame: Schema, message_id: int | None = None, is_preview: bool = False
    ) -> None:
        if followers := self._followers.get(room_id):
            outgoing = Outgoing(frame.model_dump_json(), room_id, message_id, is_preview)
            for listener in followers:
                listener.push(outgoing)


def _who_see(room_id: str, listeners: Collection[Listener]) -> list[Listener]:
    return [listener for listener in listeners if listener.visit.visitor.sees(room_id)]


def _push(listeners: Collection[Listener], frame: Schema) -> None:
    """For a frame that a new subscription does not make needless."""
    if listeners:
        outgoing = Outgoing(frame.model_dump_json())
        for listener in listeners:
            listener.push(outgoing)


def _snapshot(turn: _OpenTurn) -> frames.OpenTurn:
    return frames.OpenTurn(
        turn_id=turn.step.turn_id,
        request_id=turn.step.request_id,
        agent=turn.step.agent,
        position=turn.step.position,
        text=str(turn.text),
        reasoning=str(turn.reasoning),
        tools=[frames.ToolStep.model_validate(tool) for tool in turn.tools.values()],
    )
