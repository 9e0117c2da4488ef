"""All the tables, as use cases see them."""

from msgspec import Struct

from agw_actors.domain.access import Login, Token
from agw_actors.domain.budgets import Raise
from agw_actors.domain.changes import ChangedFile, Restore
from agw_actors.domain.messages import Chat, Preparing
from agw_actors.domain.outbox import Delivery, Draft, LivePost, Sent, Undelivered
from agw_actors.domain.questions import Question
from agw_actors.domain.reviews import AuditEntry, Leave
from agw_actors.domain.rooms import Binding, Room
from agw_actors.domain.roster import Roster
from agw_actors.domain.schedules import Run, Schedule
from agw_actors.domain.tasks import Ending, Follower, Task
from agw_actors.domain.team import Agent, ChannelSettings, Coverage
from agw_actors.settings.secrets import SecretsFile
from agw_actors.store.cards import Cards
from agw_actors.store.changes import ChangeSets
from agw_actors.store.database import Database
from agw_actors.store.messages import Messages
from agw_actors.store.receipts import Receipts
from agw_actors.store.settings import SettingsTable
from agw_actors.store.spending import Spending
from agw_actors.store.table import LiveTable, Table
from agw_actors.store.turns import Turns


class PairingCode(Struct, frozen=True):
    id: str  # The channel.
    code: str
    expires_at: float


class Lease(Struct, frozen=True):
    """The right to act as an agent or a channel. Taking it voids every earlier one."""

    id: str
    epoch: int
    node: str | None = None  # Where an actor that took it may still be running.


class Refusal(Struct, frozen=True):
    id: str
    chat: Chat
    sender_id: str
    reason: str
    received_at: float


class Name(Struct, frozen=True):
    id: str  # The channel, and a person's or a chat's id on it.
    name: str
    fresh_until: float


class ApiCalls(Struct, frozen=True):
    id: str  # The channel.
    month: str
    calls: int
    spell: str
    calls_in_spell: int


class Bookmark(Struct, frozen=True):
    id: str  # The channel, and the adapter's name for the value.
    value: str


class AgentCoverage(Struct, frozen=True):
    id: str  # The agent.
    coverage: Coverage


class Store:
    """After a rollback, what this holds in memory is wrong, and a new one is made."""

    def __init__(self, database: Database, secrets: SecretsFile) -> None:
        self.agents = SettingsTable(database, "agents", Agent, secrets)
        self.channels = SettingsTable(database, "channels", ChannelSettings, secrets)
        self.pairing_codes = LiveTable(database, "pairing_codes", PairingCode)
        self.tokens = LiveTable(database, "tokens", Token, load="ORDER BY created_at")
        self.logins = LiveTable(database, "logins", Login)
        self.leases = LiveTable(database, "leases", Lease)
        self.names = LiveTable(database, "names", Name)
        self.api_calls = LiveTable(database, "api_calls", ApiCalls)
        self.bookmarks = LiveTable(database, "bookmarks", Bookmark)
        self.rooms = LiveTable(database, "rooms", Room, load="ORDER BY created_at")
        self.messages = Messages(database)
        self.receipts = Receipts(database)
        self.preparing = LiveTable(database, "preparing", Preparing, load="ORDER BY received_at, rowid")
        self.refusals = Table(database, "refusals", Refusal)
        self.turns = Turns(database)
        self.spending = Spending(self.turns)
        self.raises = LiveTable(database, "raises", Raise)
        self.bindings = LiveTable(database, "bindings", Binding)
        self.tasks = LiveTable(database, "tasks", Task)
        self.followers = LiveTable(database, "followers", Follower)
        self.cards = Cards(database)
        self.questions = LiveTable(
            database,
            "questions",
            Question,
            load="WHERE state != 'closed' ORDER BY id",
            stays=lambda q: q.state != "closed",
        )
        self.leaves = LiveTable(database, "leaves", Leave)
        self.coverages = LiveTable(database, "coverages", AgentCoverage)
        self.change_sets = ChangeSets(database)
        self.changed_files = Table(database, "changed_files", ChangedFile)
        self.restores = LiveTable(database, "restores", Restore)
        self.audit = Table(database, "audit", AuditEntry)
        self.endings = Table(database, "endings", Ending)
        self.live_posts = LiveTable(database, "live_posts", LivePost)
        self.outbox = LiveTable(database, "outbox", Delivery)
        self.drafts = LiveTable(database, "drafts", Draft)
        self.sent = Table(database, "sent", Sent)
        self.undelivered = Table(database, "undelivered", Undelivered)
        self.schedules = LiveTable(
            database,
            "schedules",
            Schedule,
            load="WHERE state != 'removed' ORDER BY id",
            stays=lambda schedule: schedule.state != "removed",
        )
        self.schedule_runs = Table(database, "schedule_runs", Run)
        self._roster: tuple[object, Roster] = (None, Roster([]))

    @property
    def roster(self) -> Roster:
        if self._roster[0] is not self.agents.masked:
            self._roster = (self.agents.masked, Roster(self.agents.masked.values()))
        return self._roster[1]

    def secrets_entries(self) -> set[str | None]:
        return {row.secrets_entry for row in (*self.agents, *self.channels)}
