"""The channel as the core sees it."""

import asyncio
import time
from typing import Any, ClassVar, NoReturn

from agw_actors.channels.markdown_posts import as_markdown
from agw_actors.channels.pacing import Pace
from agw_actors.channels.protocol import Inbox, Scanner, SendError, StayAway, TryAgain
from agw_actors.channels.reconnecting import keep_connecting, storing
from agw_actors.channels.splitting import Splitter, utf16_units
from agw_actors.channels.weixin.api import Api, Fields
from agw_actors.channels.weixin.conversation import TYPING_SECONDS, Conversation
from agw_actors.channels.weixin.files import Files
from agw_actors.channels.weixin.inbound import read_message
from agw_actors.channels.weixin.login import log_in
from agw_actors.channels.weixin.settings import WeixinSettings
from agw_actors.domain.messages import Chat, Post, RemoteFile
from agw_actors.domain.stream import File
from agw_actors.domain.team import ChannelSettings, Status, Vitals

_BURST = 3
_TEXT_ITEM = 1
_CURSOR = "cursor"  # Every other bookmark is a person's id, and holds their context token.


def _size(text: str) -> int:
    """In UTF-16, with what keeps its markup inert."""
    return utf16_units(text) + text.count("!") + text.count("<")


_SPLITTER = Splitter(limit=3_700, size=_size, max_tables=1_000)  # A message holds 4,000 characters.


class WeixinChannel:
    settings_type: ClassVar[type[ChannelSettings]] = WeixinSettings
    preview_seconds = TYPING_SECONDS

    def __init__(self, settings: ChannelSettings) -> None:
        assert isinstance(settings, WeixinSettings)
        self._settings = settings
        self._api = Api(settings.url, settings.token)
        self._files = Files(self._api, settings.files_url)
        self._conversations: dict[str, Conversation] = {}
        self._has_bookmarks = asyncio.Event()
        self._cursor = ""
        self._last_pong_at: float | None = None
        self._last_event_at: float | None = None

    @staticmethod
    async def register(planned: ChannelSettings, scanner: Scanner) -> dict[str, Any]:
        assert isinstance(planned, WeixinSettings)
        return await log_in(planned.url, scanner)

    async def listen(self, inbox: Inbox) -> NoReturn:
        bookmarks = await inbox.bookmarks()
        self._cursor = bookmarks.pop(_CURSOR, "")
        for person_id, context_token in bookmarks.items():
            self._conversation(person_id).renew(context_token)
        self._has_bookmarks.set()
        async with self._api.http.keeping_connections():
            await keep_connecting(self._poll, inbox)

    def vitals(self) -> Vitals:
        is_throttled = any(each.is_throttled for each in self._conversations.values())
        trouble = "WeChat holds answers back until that person writes again" * is_throttled
        return Vitals(self._api.calls, self._last_pong_at, self._last_event_at, trouble)

    def pace_for(self, chat: Chat) -> Pace:
        return Pace(60 / (self._settings.chat_posts_a_minute - _BURST), _BURST)

    def split(self, text: str) -> list[str]:
        return _SPLITTER.split(text)

    async def send(self, post: Post) -> str:
        return await self._send(post, {"type": _TEXT_ITEM, "text_item": {"text": as_markdown(post)}})

    async def send_file(self, post: Post, file: File) -> str:
        return await self._send(post, await self._files.upload(file, post.chat.chat_id))

    async def download(self, remote: RemoteFile) -> File:
        return await self._files.download(remote)

    def has_previews(self, chat: Chat) -> bool:
        return True

    async def preview(self, post: Post) -> None:
        """All that WeChat can show is that the bot is typing."""
        await self._conversation(post.chat.chat_id).show_typing()

    async def _send(self, post: Post, item: Fields) -> str:
        await self._has_bookmarks.wait()
        return await self._conversation(post.chat.chat_id).send(post.key, item)

    async def _poll(self, inbox: Inbox) -> NoReturn:
        await self._check_login()
        inbox.report(Status("connected"))
        while True:
            updates = await self._api.call("getupdates", get_updates_buf=self._cursor)
            self._last_pong_at = time.time()
            for message in updates.get("msgs") or []:
                self._last_event_at = time.time()
                with storing():
                    await self._hand_over(message, inbox)
            if (cursor := updates.get("get_updates_buf")) and cursor != self._cursor:
                await inbox.bookmark(_CURSOR, cursor)
                self._cursor = cursor

    async def _check_login(self) -> None:
        """A poll would tell too, but only after half a minute."""
        try:
            await self._api.call("msg/notifystart")
        except (TryAgain, StayAway):
            raise
        except SendError:
            pass  # The notice itself is a courtesy.

    async def _hand_over(self, message: Fields, inbox: Inbox) -> None:
        if (inbound := read_message(message, self._settings.name, self._files)) is None:
            return
        if context_token := message.get("context_token"):
            await inbox.bookmark(inbound.sender.id, context_token)
            self._conversation(inbound.sender.id).renew(context_token)
        await inbox.receive(inbound)

    def _conversation(self, person_id: str) -> Conversation:
        if person_id not in self._conversations:
            self._conversations[person_id] = Conversation(self._api, person_id)
        return self._conversations[person_id]
