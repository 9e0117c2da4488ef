"""What people, Feishu and the backends saw of one run. Each request carries a mark, such as `m17`."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Request:
    """A message that AGW has acknowledged."""

    mark: str
    room: str  # Its name, or a part of that.
    agent: str | None  # None if it is for the master, who makes a board of it.
    message_id: int | None = None  # As the web's acknowledgement gave it.
    chat: str | None = None


@dataclass
class Evidence:
    requests: list[Request] = field(default_factory=list)  # In each room, in the order of writing.
    transcripts: dict[str, list[dict]] = field(default_factory=dict)  # By `Request.room`.
    boards: dict[str, list[dict]] = field(default_factory=dict)  # The same.
    followed: dict[str, list[dict]] = field(default_factory=dict)  # What a socket was sent of a room.
    chats: dict[str, list[dict]] = field(default_factory=dict)  # The bot's posts: author, text, streaming.
    prompts: list[dict] = field(default_factory=list)  # To backends with tools: mark, and whether warned.
    deeds: list[str] = field(default_factory=list)  # The mark of each risky step that was taken.
    approvals: dict[str, int] = field(default_factory=dict)  # Each that was approved, with its message.
    unfinished: list[str] = field(default_factory=list)  # Work that was still open at the end.
    survivors: list[str] = field(default_factory=list)  # Processes that outlived their gateway.
