"""What the simulated Feishu holds: its rules, apps, messages and cards."""

import secrets
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

DIRECT_MESSAGES = "im:message.p2p_msg:readonly"
GROUP_MENTIONS = "im:message.group_at_msg:readonly"
GROUP_MESSAGES = "im:message.group_msg"
SEND = "im:message:send_as_bot"
READ = "im:message:readonly"
UPLOAD = "im:resource"
WRITE_CARDS = "cardkit:card:write"
READ_CHATS = "im:chat:read"
MEMBERSHIP = "im:chat.members:bot_access"
READ_MEMBERS = "im:chat.members:read"
OWN_SET_UP = "application:application:self_manage"
SCOPES = {DIRECT_MESSAGES, GROUP_MENTIONS, GROUP_MESSAGES, SEND, READ, UPLOAD, WRITE_CARDS}
SCOPES |= {READ_CHATS, MEMBERSHIP, READ_MEMBERS, OWN_SET_UP}
# Each with the scope without which it is withheld.
EVENTS = {
    "im.message.receive_v1": None,
    "im.message.recalled_v1": READ,
    "im.chat.member.bot.added_v1": MEMBERSHIP,
    "im.chat.member.bot.deleted_v1": MEMBERSHIP,
    "im.chat.member.user.deleted_v1": READ_MEMBERS,
    "im.chat.member.user.withdrawn_v1": READ_MEMBERS,
    "im.chat.disbanded_v1": READ_CHATS,
    "im.chat.updated_v1": READ_CHATS,
}
CLICK = "card.action.trigger"


def new_id(prefix):
    return f"{prefix}_{secrets.token_hex(8)}"


@dataclass(slots=True)
class Rules:
    """Seconds, rates and sizes. All but the first four are Feishu's own. Change them at any time."""

    redelivery_gaps: tuple[float, ...] = (1, 2, 4, 8)
    ping_interval: float = 30
    download_seconds: float = 0
    clock_behind: float = 0
    ack_deadline: float = 3
    connections_per_app: int = 50
    token_life: float = 7200
    token_overlap: float = 1800
    uuid_life: float = 3600
    stream_life: float = 600
    silent_stream_timeout: bool = False  # Late writes are accepted and discarded instead of refused.
    card_life: float = 14 * 86400
    rate_window: float = 1
    sends_per_chat: int = 5
    writes_per_card: int = 10
    calls_per_endpoint: int = 50
    calls_per_endpoint_minute: int = 1000
    image_bytes: int = 10_000_000
    file_bytes: int = 30_000_000
    download_bytes: int = 100_000_000


@dataclass(eq=False)
class App:
    app_id: str = field(default_factory=lambda: new_id("cli"))
    app_secret: str = field(default_factory=lambda: new_id("secret"))
    bot_id: str = field(default_factory=lambda: new_id("ou"))
    bot_name: str = "AGW"
    scopes: set[str] = field(default_factory=SCOPES.copy)
    requested_scopes: set[str] = field(default_factory=set)  # But not granted.
    events: set[str] = field(default_factory=lambda: set(EVENTS))
    callbacks: set[str] = field(default_factory=lambda: {CLICK})
    published: bool = True
    under_review: bool = False
    removed_from: set[str] = field(default_factory=set)


@dataclass
class Content:
    """What a message shows, and has shown."""

    texts: list[str]
    title: str | None = None
    mentions: set[str] = field(default_factory=set)
    fold: str = ""
    buttons: dict[str, dict] = field(default_factory=dict)  # Their values, by label.


@dataclass
class Card:
    app: App
    content: Content
    element_ids: set[str]
    streaming: bool
    frame_bytes: int  # Its size, less its text.
    clicks: int = 0  # That wait for their answer.
    created_at: float = field(default_factory=time.monotonic)
    streaming_since: float = field(default_factory=time.monotonic)
    timeout_reported: bool = False
    sequence: int = 0
    sent: bool = False
    uuids: set[str] = field(default_factory=set)


@dataclass
class Resource:
    type: str  # "image" or "file"
    name: str | None
    data: bytes
    key: str = field(default_factory=lambda: new_id("key"))


@dataclass
class Message:
    chat_id: str
    sender_id: str
    kind: str
    content: Content
    from_bot: bool = False
    card: Card | None = None
    resource: Resource | None = None
    reply_to: str | None = None
    root_id: str | None = None
    topic: str | None = None
    recalled: bool = False
    source: str = ""  # A person's, as JSON.
    mentioned: dict[str, tuple[str, str]] = field(default_factory=dict)  # Id and name, by placeholder.
    forwarded: list["Message"] = field(default_factory=list)
    id: str = field(default_factory=lambda: new_id("om"))


@dataclass(frozen=True)
class Seen:
    """A message as a member of its chat sees it at one moment."""

    id: str
    sender_id: str
    from_bot: bool
    kind: str  # "text", "post", "interactive", "image" or "file"
    author: str | None  # A card's title.
    text: str
    texts: tuple[str, ...]  # Every text that it has shown, oldest first.
    fold: str
    buttons: tuple[str, ...]
    streaming: bool  # Until the app ends it: a card that merely timed out stays frozen.
    reply_to: str | None
    topic: str | None
    mentions: frozenset[str]  # Whom the bot's message notified: open ids, or "all".
    file: tuple[str | None, bytes] | None  # What the bot sent. An image has no name.

    @classmethod
    def of(cls, message):
        content, resource = message.content, message.resource
        return cls(
            id=message.id,
            sender_id=message.sender_id,
            from_bot=message.from_bot,
            kind=message.kind,
            author=content.title,
            text=content.texts[-1],
            texts=tuple(content.texts),
            fold=content.fold,
            buttons=tuple(content.buttons),
            streaming=bool(message.card and message.card.streaming),
            reply_to=message.reply_to,
            topic=message.topic,
            mentions=frozenset(content.mentions),
            file=(resource.name, resource.data) if resource and message.from_bot else None,
        )


class Refusal(Exception):
    """An error reply of the REST API."""

    def __init__(self, code, msg, status=400, headers=None):
        super().__init__(msg)
        self.code, self.msg, self.status, self.headers = code, msg, status, headers


class Tenant:
    def __init__(self, rules):
        self.rules = rules
        self.apps: dict[str, App] = {}
        self.messages: dict[str, Message] = {}
        self.cards: dict[str, Card] = {}
        self.uploads: dict[tuple[App, str], Resource] = {}
        self.topic_roots: dict[str, str] = {}
        self.names: dict[str, str] = {}  # Of people and groups, by id.
        self._uses = defaultdict(deque)

    def admits(self, key, limit, window=None):
        """Counts one use of `key`, unless that would pass `limit` in the window."""
        now, uses = time.monotonic(), self._uses[key]
        while uses and now - uses[0] >= (window or self.rules.rate_window):
            uses.popleft()
        if len(uses) >= limit:
            return False
        uses.append(now)
        return True
