"""The channel as the core sees it."""

import asyncio
import logging
import time
from base64 import b64decode
from contextlib import suppress
from typing import ClassVar, NoReturn

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from agw_actors.channels.encryption import decrypted
from agw_actors.channels.http import Http
from agw_actors.channels.markdown_posts import size_when_inert
from agw_actors.channels.media import image_file, named_file
from agw_actors.channels.pacing import Pace
from agw_actors.channels.protocol import Channel, Inbox, SendError, TryAgain
from agw_actors.channels.reconnecting import keep_connecting, storing
from agw_actors.channels.splitting import Splitter
from agw_actors.channels.wecom.inbound import read_click, read_message
from agw_actors.channels.wecom.link import Frame, Link
from agw_actors.channels.wecom.posts import Posts
from agw_actors.channels.wecom.settings import WecomSettings
from agw_actors.channels.wecom.streams import Streams
from agw_actors.domain.messages import Chat, Post, RemoteFile
from agw_actors.domain.stream import File
from agw_actors.domain.team import ChannelSettings, Status, Vitals

log = logging.getLogger(__name__)

STORE_AGAIN_SECONDS = 1.0
_BURST = 10  # With it, a chat stays under 30 posts a minute.
_SPLITTER = Splitter(limit=19_000, size=size_when_inert, max_tables=1_000)  # A message holds 20,480 bytes.


class WecomChannel:
    settings_type: ClassVar[type[ChannelSettings]] = WecomSettings
    draft_seconds = 330.0  # A stream has been seen to expire after six minutes.

    def __init__(self, settings: ChannelSettings) -> None:
        assert isinstance(settings, WecomSettings)
        self._settings = settings
        self._link = Link(settings)
        self._posts = Posts(self._link)
        self._streams = Streams(self._link)
        self._last_event_at: float | None = None
        self._in_hand: Frame | None = None  # The callback that is being stored.

    def inherit(self, predecessor: Channel) -> None:
        if isinstance(predecessor, WecomChannel) and predecessor._settings.bot_id == self._settings.bot_id:
            self._link.callbacks, self._in_hand = predecessor._link.callbacks, predecessor._in_hand

    async def listen(self, inbox: Inbox) -> NoReturn:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_handing_over(inbox))
            await keep_connecting(self._stay_connected, inbox)

    def vitals(self) -> Vitals:
        return Vitals(self._link.calls, self._link.last_pong_at, self._last_event_at)

    def pace_for(self, chat: Chat) -> Pace:
        return Pace(3_600 / (self._settings.posts_an_hour - _BURST), _BURST)

    def split(self, text: str) -> list[str]:
        return _SPLITTER.split(text)

    async def send(self, post: Post) -> str:
        return await self._posts.send(post)

    async def send_file(self, post: Post, file: File) -> str:
        return await self._posts.send_file(post, file)

    async def download(self, remote: RemoteFile) -> File:
        key, _, url = remote.key.partition(" ")
        sealed = await Http().download(url)
        data = decrypted(sealed.data, _cipher, key, block_bytes=32)
        return (
            image_file(data)
            if remote.kind == "image"
            else named_file(sealed.name or remote.name or "file", data)
        )

    async def create_draft(self, post: Post) -> str:
        return self._streams.create(post)

    async def show_draft(self, handle: str, post: Post) -> str:
        await self._streams.update(handle, post)
        return post.key

    async def update_draft(self, handle: str, post: Post) -> None:
        await self._streams.update(handle, post)

    async def freeze_draft(self, handle: str) -> None:
        await self._streams.give_up(handle)

    async def finish_draft(self, handle: str, post: Post) -> None:
        await self._streams.finish(handle, post)

    async def _stay_connected(self, inbox: Inbox) -> NoReturn:
        async with self._link.subscribed():
            inbox.report(Status("connected"))
            while True:
                await asyncio.Event().wait()

    async def _keep_handing_over(self, inbox: Inbox) -> NoReturn:
        while True:
            callback = self._in_hand = self._in_hand or await self._link.callbacks.get()
            self._last_event_at = time.time()
            while not await self._is_handed_over(callback, inbox):
                await asyncio.sleep(STORE_AGAIN_SECONDS)
            self._in_hand = None

    async def _is_handed_over(self, callback: Frame, inbox: Inbox) -> bool:
        try:
            with storing():
                await self._hand_over(callback, inbox)
        except TryAgain as error:
            log.warning("%s", error)
            return False
        return True

    async def _hand_over(self, callback: Frame, inbox: Inbox) -> None:
        request_id, body = callback["headers"]["req_id"], callback["body"]
        if body["msgtype"] != "event":
            inbound = read_message(body, self._settings)
            self._streams.offer(inbound.id, request_id)
            await inbox.receive(inbound)
        elif pressed := read_click(body, self._settings):
            click, card_id = pressed
            toast = await inbox.notice(click)
            with suppress(SendError):  # WeCom waits five seconds for it.
                await self._posts.answer_click(request_id, card_id, click.person.id, toast)


def _cipher(encoded_key: str) -> Cipher[modes.CBC]:
    """The key's first half is the vector."""
    key = b64decode(encoded_key + "==")
    return Cipher(algorithms.AES(key), modes.CBC(key[:16]))
