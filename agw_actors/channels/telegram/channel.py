"""The channel as the core sees it."""

from typing import ClassVar, NoReturn

from agw_actors.channels.media import named_file
from agw_actors.channels.pacing import Pace
from agw_actors.channels.protocol import Inbox
from agw_actors.channels.reconnecting import keep_connecting
from agw_actors.channels.telegram import wire
from agw_actors.channels.telegram.api import Api
from agw_actors.channels.telegram.listener import Listener
from agw_actors.channels.telegram.markup import SPLITTER
from agw_actors.channels.telegram.posts import Posts
from agw_actors.channels.telegram.settings import TelegramSettings
from agw_actors.domain.messages import Chat, Post, RemoteFile
from agw_actors.domain.stream import File
from agw_actors.domain.team import ChannelSettings, Vitals

_BURST = 3


class TelegramChannel:
    settings_type: ClassVar[type[ChannelSettings]] = TelegramSettings
    preview_seconds = 25.0  # Telegram shows one for 30.

    def __init__(self, settings: ChannelSettings) -> None:
        assert isinstance(settings, TelegramSettings)
        self._settings = settings
        self._api = Api(settings)
        self._posts = Posts(self._api, settings.account)
        self._listener = Listener(settings.name, self._api, self._posts.stop_action_of)

    async def listen(self, inbox: Inbox) -> NoReturn:
        async with self._api.http.keeping_connections():
            await keep_connecting(self._listener.poll, inbox)

    def vitals(self) -> Vitals:
        return Vitals(self._api.calls, self._listener.last_pong_at, self._listener.last_event_at)

    async def examine(self) -> list[str]:
        bot = await self._api.call("getMe", wire.User)
        problems = []
        if (await self._api.call("getWebhookInfo", wire.Webhook)).url:
            problems.append("A webhook takes the bot's messages. Remove it with the Bot API's deleteWebhook.")
        if bot.can_join_groups and not bot.can_read_all_group_messages:
            problems.append(
                "In privacy mode, the bot hears little in groups but commands and replies. "
                "Send @BotFather /setprivacy, choose Disable, and add the bot to its groups again."
            )
        return problems

    def pace_for(self, chat: Chat) -> Pace:
        posts = self._settings.group_posts_a_minute if chat.is_group else self._settings.chat_posts_a_minute
        return Pace(60 / (posts - _BURST), _BURST)

    def split(self, text: str) -> list[str]:
        return SPLITTER.split(text)

    async def send(self, post: Post) -> str:
        return await self._posts.send(post)

    async def send_file(self, post: Post, file: File) -> str:
        return await self._posts.send_file(post, file)

    async def edit(self, message_id: str, post: Post) -> None:
        await self._posts.edit(message_id, post)

    def has_previews(self, chat: Chat) -> bool:
        return not chat.is_group

    async def preview(self, post: Post) -> None:
        await self._posts.preview(post)

    async def download(self, remote: RemoteFile) -> File:
        file = await self._api.call("getFile", wire.File, file_id=remote.key)
        return named_file(remote.name, await self._api.download(file.file_path))
