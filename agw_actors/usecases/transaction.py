"""What a use case is handed: the tables, the time, the settings, and a way to announce what it did.

A use case is a function whose first parameter is a `Transaction`. It may be run again after a failure,
so it must have no effect outside the ledger. To say no, it raises `Refused`, best before it changes anything.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from agw_actors.domain.access import Asker, Standing, Token, may_enter, standing_of, why_not_served
from agw_actors.domain.events import Addressed, Event, agent_topic, channel_topic
from agw_actors.domain.language import Language
from agw_actors.domain.messages import Chat
from agw_actors.domain.nodes import Node
from agw_actors.domain.rooms import Room
from agw_actors.domain.team import Agent, Coverage, Status, Traits, Vitals
from agw_actors.domain.visitors import no_such_room
from agw_actors.settings.config import Config, ConfigFile
from agw_actors.settings.secrets import SecretsFile
from agw_actors.store.tables import Store

STARTING = Status("offline", "starting")


@dataclass
class Gateway:
    """What the ledger knows beside its tables. None of it needs to outlive the process."""

    config_file: ConfigFile
    config: Config
    secrets: SecretsFile
    traits_of: Callable[[Agent], Traits]
    started_at: float
    statuses: dict[str, Status] = field(default_factory=dict)  # By topic, as the actors last reported.
    vitals: dict[str, Vitals] = field(default_factory=dict)  # By channel.
    nodes: tuple[Node, ...] = ()  # As the supervisor last reported.
    refilled_at: dict[str, float] = field(default_factory=dict)  # When each sender's allowance is full again.
    draining_until: float = 0  # No turn starts while this is set.
    unroutable: set[str] = field(default_factory=set)  # Prepared messages whose routing has failed once.


class Transaction:
    def __init__(self, store: Store, gateway: Gateway, now: float) -> None:
        self.store = store
        self.gateway = gateway
        self.now = now
        self.limits = gateway.config.limits
        self.events: list[Addressed] = []
        self._deferred: dict[tuple[Callable[..., None], tuple[object, ...]], None] = {}

    def defer(self, step: Callable[..., None], *arguments: object) -> None:
        """Runs `step(tx, *arguments)` after the use case, once however often it is asked for."""
        self._deferred.pop((step, arguments), None)
        self._deferred[step, arguments] = None

    def conclude(self) -> None:
        for step, arguments in list(self._deferred):
            step(self, *arguments)

    def emit(self, topic: str, event: Event) -> None:
        """It is published after the commit."""
        self.events.append((topic, event))

    def room(self, room_id: str) -> Room:
        room = self.store.rooms.get(room_id)
        if room is None or room.deleted_at:
            raise no_such_room(room_id)
        return room

    def language(self, room: Room) -> Language:
        chosen = self.gateway.config.language
        return room.language if chosen == "auto" else chosen

    def traits(self, agent: str) -> Traits:
        return self.gateway.traits_of(self.store.roster.agents[agent])

    def standing(self, asker: Asker) -> Standing:
        channel = self.store.channels.masked.get(asker.home.channel) if asker.home else None
        return standing_of(asker, channel, self.token_of(asker))

    def token_of(self, asker: Asker) -> Token | None:
        token = self.store.tokens.get(asker.person.id) if asker.is_token else None
        return token if token and asker.issued_at in (None, token.created_at) else None

    def place_of(self, room: Room) -> Chat | None:
        """The room's chat, or the one that a task was made in."""
        return self.store.tasks[room.id].creator.home if room.kind == "task" else room.chat

    def may_enter(self, asker: Asker, room: Room) -> bool:
        standing, token, place = self.standing(asker), self.token_of(asker), self.place_of(room)
        return may_enter(asker, standing, token, room_id=room.id, place=place, is_task=room.kind == "task")

    def room_for(self, asker: Asker, room_id: str) -> Room:
        if not self.may_enter(asker, room := self.room(room_id)):
            raise no_such_room(room_id)
        return room

    def coverage(self, agent: str) -> Coverage:
        known = self.store.coverages.get(agent)
        return known.coverage if known else Coverage()

    def why_not_served(self, agent: str, asker: Asker) -> str | None:
        settings = self.store.roster.agents[agent]
        unguarded = self.traits(agent).runs_tools and not self.coverage(agent).guards(settings)
        return why_not_served(settings, asker, self.standing(asker), has_unguarded_tools=unguarded)

    def serves(self, agent: str, asker: Asker) -> bool:
        return not self.why_not_served(agent, asker)

    def may_act_for(self, actor: Asker, *askers: Asker) -> bool:
        """People may touch their own work, and owners anybody's."""
        return self.standing(actor) == "owner" or any(map(actor.is_same_person, askers))

    def agent_status(self, name: str) -> Status:
        if not self.store.roster.agents[name].enabled:
            return Status("disabled")
        return self.gateway.statuses.get(agent_topic(name), STARTING)

    def channel_status(self, name: str) -> Status:
        if not self.store.channels.masked[name].enabled:
            return Status("disabled")
        return self.gateway.statuses.get(channel_topic(name), Status("connecting", "starting"))
