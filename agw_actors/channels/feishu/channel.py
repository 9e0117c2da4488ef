"""The channel as the core sees it."""

import asyncio
import gc
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, NoReturn

from msgspec.structs import replace

from agw_actors.channels.feishu import examination, lookups
from agw_actors.channels.feishu.cards import SPLITTER
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.channels.pacing import Pace
from agw_actors.channels.protocol import Inbox, Scanner
from agw_actors.channels.reconnecting import keep_connecting
from agw_actors.domain.citations import Cited
from agw_actors.domain.messages import Chat, Inbound, Post, RemoteFile
from agw_actors.domain.stream import File
from agw_actors.domain.team import ChannelSettings, Vitals

if TYPE_CHECKING:
    from agw_actors.channels.feishu.api import Api
    from agw_actors.channels.feishu.drafts import Drafts
    from agw_actors.channels.feishu.files import Files
    from agw_actors.channels.feishu.listener import Listener
    from agw_actors.channels.feishu.posts import Posts


class _Parts(NamedTuple):
    api: "Api"
    listener: "Listener"
    posts: "Posts"
    drafts: "Drafts"
    files: "Files"


def _assemble(settings: FeishuSettings) -> _Parts:
    # These import the SDK, which takes seconds and 160 MB. Only a channel that runs pays for it.
    from agw_actors.channels.feishu.api import Api
    from agw_actors.channels.feishu.drafts import Drafts
    from agw_actors.channels.feishu.files import Files
    from agw_actors.channels.feishu.listener import Listener
    from agw_actors.channels.feishu.posts import Posts

    gc.freeze()  # Or each full collection would walk the SDK's 11,000 modules, for a third of a second.
    api = Api(settings)
    posts = Posts(api)
    return _Parts(
        api,
        Listener(settings, api),
        posts,
        Drafts(api, posts, FeishuChannel.draft_seconds),
        Files(api, posts),
    )


class FeishuChannel:
    settings_type: ClassVar[type[ChannelSettings]] = FeishuSettings
    draft_seconds = 570.0  # After ten minutes Feishu may accept streamed text and discard it.

    def __init__(self, settings: ChannelSettings) -> None:
        assert isinstance(settings, FeishuSettings)
        self._settings = settings
        self._assembly: asyncio.Task[_Parts] | None = None

    async def listen(self, inbox: Inbox) -> NoReturn:
        await keep_connecting((await self._parts()).listener.stay_connected, inbox)

    def vitals(self) -> Vitals:
        if not (self._assembly and self._assembly.done()):
            return Vitals()
        api, listener, *_ = self._assembly.result()
        return replace(api.vitals(), last_pong_at=listener.last_pong_at, last_event_at=listener.last_event_at)

    @staticmethod
    async def register(planned: ChannelSettings, scanner: Scanner) -> dict[str, Any]:
        assert isinstance(planned, FeishuSettings)
        registration = await asyncio.to_thread(import_module, "agw_actors.channels.feishu.registration")
        gc.freeze()  # It has imported the SDK.
        created: dict[str, Any] = await registration.register(planned.domain.rstrip("/"), scanner.show_code)
        return created

    async def examine(self) -> list[str]:
        api = (await self._parts()).api
        if not (problems := await examination.examine(api)):
            api.rest.troubles.clear()
        return problems

    async def read(self, message_id: str) -> list[Cited]:
        return await lookups.read((await self._parts()).api, message_id)

    async def sender_name(self, inbound: Inbound) -> str:
        return await lookups.sender_name((await self._parts()).api, inbound.id)

    async def chat_name(self, chat: Chat) -> str:
        return await (await self._parts()).api.chat_name(chat.chat_id)

    def pace_for(self, chat: Chat) -> Pace:
        return Pace(0.25)  # A chat takes five posts a second, from all of its bots.

    def split(self, text: str) -> list[str]:
        return SPLITTER.split(text)

    async def send(self, post: Post) -> str:
        return await (await self._parts()).posts.send(post)

    async def download(self, remote: RemoteFile) -> File:
        return await (await self._parts()).files.download(remote)

    async def send_file(self, post: Post, file: File) -> str:
        return await (await self._parts()).files.send(post, file)

    async def edit(self, message_id: str, post: Post) -> None:
        await (await self._parts()).posts.edit(message_id, post)

    async def create_draft(self, post: Post) -> str:
        return await (await self._parts()).drafts.create(post)

    async def show_draft(self, handle: str, post: Post) -> str:
        return await (await self._parts()).drafts.show(handle, post)

    async def update_draft(self, handle: str, post: Post) -> None:
        await (await self._parts()).drafts.update(handle, post)

    async def freeze_draft(self, handle: str) -> None:
        await (await self._parts()).drafts.freeze(handle)

    async def finish_draft(self, handle: str, post: Post) -> None:
        await (await self._parts()).drafts.finish(handle, post)

    async def _parts(self) -> _Parts:
        if self._assembly is None:
            self._assembly = asyncio.create_task(asyncio.to_thread(_assemble, self._settings))
        return await asyncio.shield(self._assembly)
