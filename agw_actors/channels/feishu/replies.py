"""The parts of Feishu's REST replies that AGW reads."""

from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Data(Struct, Generic[T]):
    data: T


class Bot(Struct):
    open_id: str


class BotInfo(Struct):
    bot: Bot


class Sent(Struct):
    message_id: str


class Card(Struct):
    card_id: str


class Image(Struct):
    image_key: str


class File(Struct):
    file_key: str


class Group(Struct):
    name: str | None = None


class Sender(Struct, frozen=True):
    id: str = ""
    sender_name: str | None = None


class Mention(Struct):
    key: str
    id: str = ""
    name: str | None = None


class Body(Struct, frozen=True):
    content: str = ""


class Message(Struct):
    message_id: str
    msg_type: str = ""
    deleted: bool = False
    sender: Sender = Sender()
    body: Body = Body()
    mentions: list[Mention] | None = None
    upper_message_id: str | None = None  # The forward that holds it.


class Messages(Struct):
    items: list[Message] = []


class Scope(Struct):
    scope_name: str
    grant_status: int = 0


class Scopes(Struct):
    scopes: list[Scope] = []


class Subscription(Struct):
    subscription_type: str | None = None


class Callbacks(Struct):
    callback_type: str | None = None
    subscribed_callbacks: list[str] | None = None


class Application(Struct):
    online_version_id: str | None = None
    unaudit_version_id: str | None = None
    event: Subscription | None = None
    callback_info: Callbacks | None = None


class AboutApplication(Struct):
    app: Application


class Event(Struct):
    event_type: str = ""


class Version(Struct):
    event_infos: list[Event] | None = None


class AboutVersion(Struct):
    app_version: Version
