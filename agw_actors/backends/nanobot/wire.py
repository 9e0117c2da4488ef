"""The parts of nanobot's JSON that AGW reads."""

from datetime import datetime
from typing import Any

from msgspec import Struct

SESSION_PREFIX = "websocket:"  # A session's key is its channel, then its chat id.


class Bootstrap(Struct):
    token: str  # Opens one socket, with the rights of nanobot's own web page.
    api_token: str
    ws_path: str = "/"


class Upload(Struct, frozen=True):
    path: str = ""
    token: str = ""


class Uploaded(Struct):
    reference: str


class Media(Struct):
    url: str
    name: str = "file"


class ToolEvent(Struct):
    phase: str
    call_id: str = ""
    name: str = ""
    arguments: Any = None


class Tokens(Struct, frozen=True):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    estimated_tokens: int = 0


class Recovery(Struct, frozen=True):
    failure_detail: str | None = None
    reason: str | None = None


class Frame(Struct):
    """Any event, live or stored. Each kind fills a few of the fields."""

    event: str
    chat_id: str | None = None
    turn_id: str | None = None
    turn_seq: int = 0
    request_id: str | None = None
    # What the agent says and does.
    text: str | None = None
    kind: str | None = None
    stream_id: str | None = None
    merge_next: bool = False
    tool_events: list[ToolEvent] = []
    media_urls: list[Media] = []
    # How a turn ended.
    outcome: str | None = None
    usage: Tokens | None = None
    failure_message: str | None = None
    failure_detail: str | None = None
    # The state of the socket or the chat.
    upload: Upload = Upload()
    status: Any = None
    recovery_state: Recovery | None = None
    # The answer to a request.
    result: Any = None
    error: Any = None
    detail: str | None = None
    reason: str | None = None

    @property
    def is_reply(self) -> bool:
        return self.event == "stream_end" or (self.event == "message" and not self.kind)


class Thread(Struct):
    events: list[Frame]


class Session(Struct):
    key: str
    title: str | None = None
    preview: str | None = None
    updated_at: datetime | None = None


class Sessions(Struct):
    sessions: list[Session]
