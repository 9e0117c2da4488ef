"""The parts of the Bot API's objects that AGW reads."""

from typing import Any

from msgspec import Struct, field


class User(Struct):
    id: int
    is_bot: bool = False
    first_name: str = ""
    last_name: str = ""
    username: str = ""
    can_join_groups: bool = True  # This and the next are told only of the bot itself.
    can_read_all_group_messages: bool = False

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


class Chat(Struct):
    id: int
    type: str
    title: str = ""

    @property
    def is_group(self) -> bool:
        return self.type != "private"


class Entity(Struct):
    """Marks a span of text, counted in UTF-16 code units."""

    type: str
    offset: int
    length: int
    url: str = ""
    language: str = ""


class File(Struct):
    file_id: str
    file_name: str = ""
    file_path: str = ""


class Origin(Struct):
    """Who wrote what is forwarded. One of these is given."""

    sender_user: User | None = None
    sender_user_name: str = ""
    sender_chat: Chat | None = None
    chat: Chat | None = None


class Message(Struct):
    message_id: int
    chat: Chat
    date: int = 0
    sender: User | None = field(name="from", default=None)
    sender_chat: Chat | None = None  # For an anonymous administrator, or somebody who writes as a channel.
    message_thread_id: int | None = None
    is_topic_message: bool = False
    is_automatic_forward: bool = False
    forward_origin: Origin | None = None
    reply_to_message: "Message | None" = None
    media_group_id: str | None = None
    migrate_from_chat_id: int | None = None
    left_chat_member: User | None = None
    text: str = ""
    entities: list[Entity] = []
    caption: str = ""
    caption_entities: list[Entity] = []
    photo: list[File] = []  # One picture, in rising sizes.
    document: File | None = None
    video: File | None = None
    video_note: File | None = None
    audio: File | None = None
    voice: File | None = None
    location: dict[str, Any] | None = None
    contact: dict[str, Any] | None = None
    poll: dict[str, Any] | None = None
    sticker: Any = None
    dice: Any = None
    story: Any = None
    checklist: Any = None
    rich_message: Any = None

    @property
    def topic_id(self) -> int | None:
        """Outside forums, a chain of replies has a thread id too."""
        return self.message_thread_id if self.is_topic_message else None


class CallbackQuery(Struct):
    id: str
    sender: User = field(name="from")
    message: Message
    data: str = ""


class Member(Struct):
    user: User
    status: str
    is_member: bool = True  # A restricted one may have left.

    @property
    def is_present(self) -> bool:
        return self.is_member and self.status not in ("left", "kicked")


class MemberChange(Struct):
    chat: Chat
    date: int
    old_chat_member: Member
    new_chat_member: Member


class DraftStopped(Struct):
    chat: Chat
    draft_id: int
    message_thread_id: int | None = None


class Update(Struct):
    update_id: int
    message: Message | None = None
    callback_query: CallbackQuery | None = None
    my_chat_member: MemberChange | None = None
    chat_member: MemberChange | None = None  # Only for a bot that is an administrator.
    stopped_message_generation: DraftStopped | None = None


UPDATE_KINDS = Update.__struct_fields__[1:]


class Webhook(Struct):
    url: str = ""
