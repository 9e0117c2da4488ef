"""Short reads of what the ledger holds in memory."""

from collections import Counter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain.errors import Conflict, NotFound
from agw_actors.domain.events import TurnEvent
from agw_actors.domain.listings import Listing
from agw_actors.domain.messages import Attachment, Message
from agw_actors.domain.nodes import Node
from agw_actors.domain.rooms import Room
from agw_actors.domain.tasks import RequestEnd
from agw_actors.domain.team import Agent, ChannelSettings, Coverage, Status, Vitals
from agw_actors.domain.turns import queue_of
from agw_actors.domain.visitors import THE_ADMIN, Visitor
from agw_actors.store.tables import PairingCode
from agw_actors.usecases.admission import pairing_code
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.quotas import calls_this_month
from agw_actors.usecases.requests import is_held, is_open
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.turn_events import turn_event


class AgentView(Struct, frozen=True):
    settings: Agent
    status: Status
    running: int
    queued: int
    coverage: Coverage | None  # None if it runs no tools.
    has_console: bool


class ChannelView(Struct, frozen=True):
    settings: ChannelSettings
    status: Status
    pairing: PairingCode
    unsent: int
    vitals: Vitals
    calls_this_month: int


class Overview(Struct, frozen=True):
    """Secrets are masked."""

    started_at: float
    agents: list[AgentView]
    channels: list[ChannelView]
    nodes: tuple[Node, ...]


class Activity(Struct, frozen=True):
    last_message_id: int
    turns: list[TurnEvent]  # The latest step of each open turn.


class RequestResult(Struct, frozen=True):
    state: Literal["running"] | RequestEnd
    answer: str | None  # The last thing that an agent said, or else AGW.
    files: tuple[Attachment, ...]  # All that agents sent.
    changes: tuple[Listing, ...] = ()
    waiting: bool = False


def overview(tx: Transaction) -> Overview:
    turns = Counter((turn.agent, turn.state == "queued") for turn in tx.store.turns)
    unsent = Counter(delivery.post.chat.channel for delivery in tx.store.outbox)
    unsent.update(preparing.chat.channel for preparing in tx.store.preparing)
    unsent.update(live.post.chat.channel for live in tx.store.live_posts if not live.is_current)
    return Overview(
        tx.gateway.started_at,
        [
            AgentView(
                agent,
                tx.agent_status(name),
                running=turns[name, False],
                queued=turns[name, True],
                coverage=tx.coverage(name) if tx.traits(name).runs_tools else None,
                has_console=tx.traits(name).keeps_sessions,
            )
            for name, agent in tx.store.agents.masked.items()
        ],
        [
            ChannelView(
                channel,
                tx.channel_status(name),
                pairing_code(tx, name),
                unsent[name],
                tx.gateway.vitals.get(name, Vitals()),
                calls_this_month(tx, name),
            )
            for name, channel in tx.store.channels.masked.items()
        ],
        tx.gateway.nodes,
    )


def list_rooms(tx: Transaction) -> list[Room]:
    return [room for room in tx.store.rooms if not room.deleted_at]


def get_room(tx: Transaction, room_id: str) -> Room:
    return tx.room(room_id)


def activity(tx: Transaction) -> Activity:
    queues = [queue_of(tx.store.turns.mailbox(agent)) for agent in tx.store.roster.agents]
    places = {turn_id: place for queue in queues for place, turn_id in enumerate(queue, 1)}
    events = [
        turn_event(turn, "queued" if turn.id in places else "started", position=places.get(turn.id))
        for turn in tx.store.turns
    ]
    return Activity(tx.store.messages.last_id(), events)


def request_result(tx: Transaction, request_id: int, visitor: Visitor = THE_ADMIN) -> RequestResult:
    messages = tx.store.messages.select("WHERE id >= $1 AND request_id = $1 ORDER BY id", request_id)
    if not (messages and visitor.sees(messages[0].room_id)):
        raise NotFound(f"There is no request {request_id}.")
    # A topic that hangs from one of them begins with a copy.
    request, *replies = (message for message in messages if message.room_id == messages[0].room_id)
    changes = tuple(reply.changes for reply in replies if reply.changes)
    return replace(_outcome(tx, request, replies), changes=changes)


def _outcome(tx: Transaction, request: Message, replies: list[Message]) -> RequestResult:
    request_id = request.id
    answers = [reply for reply in replies if reply.role == "agent"] or replies
    answer = answers[-1].content if answers else None
    files = tuple(file for reply in replies for file in reply.files)
    states = {turn.state for turn in tx.store.turns.of_request(request_id) if not turn.was_parked}
    if is_open(tx, request.room_id, request_id):
        return RequestResult("running", answer, files)
    is_parked = any(q.request_id == request_id and q.state == "parked" for q in waiting_questions(tx))
    if is_parked or is_held(tx, request.room_id, request_id):
        return RequestResult("paused", answer, files, waiting=True)
    for ending in tx.store.endings.select("WHERE id = ? ORDER BY rowid DESC LIMIT 1", request_id):
        summary = tx.store.messages.get(ending.answer_id) if ending.answer_id else None
        return RequestResult(ending.state, summary.content if summary else answer, files)
    if "failed" in states or request.ignored:
        return RequestResult("failed", answer, files)
    return RequestResult("cancelled" if "cancelled" in states else "completed", answer, files)


def check_console_may_use(tx: Transaction, agent: str, session_id: str | None = None) -> None:
    if agent not in tx.store.roster.agents:
        raise NotFound(f"There is no agent called {agent[:80]!r}.")
    if not tx.store.roster.agents[agent].enabled:
        raise Conflict(f"{agent} is disabled.")
    for binding in tx.store.bindings if session_id else ():
        if (binding.agent, binding.session_id) == (agent, session_id):
            room = tx.store.rooms[binding.room_id].name
            raise Conflict(f"That session belongs to the room {room}. Write there, or send /new there first.")
