"""The channel as the core sees it."""

import asyncio
from typing import TYPE_CHECKING, ClassVar, NamedTuple, NoReturn

from agw_actors.channels.feishu.cards import SPLITTER
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.channels.protocol import Inbox
from agw_actors.domain.messages import Post, RemoteFile
from agw_actors.domain.stream import File
from agw_actors.domain.team import ChannelSettings

if TYPE_CHECKING:
    from agw_actors.channels.feishu.drafts import Drafts
    from agw_actors.channels.feishu.files import Files
    from agw_actors.channels.feishu.listener import Listener
    from agw_actors.channels.feishu.posts import Posts


class _Parts(NamedTuple):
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

    api = Api(settings)
    posts = Posts(api)
    return _Parts(Listener(settings, api), posts, Drafts(api, posts), Files(api, posts))


class FeishuChannel:
    settings_type: ClassVar[type[ChannelSettings]] = FeishuSettings
    send_interval: ClassVar[float] = 0.25  # A chat takes five posts a second, from all of its bots.

    def __init__(self, settings: ChannelSettings) -> None:
        assert isinstance(settings, FeishuSettings)
        self._settings = settings
        self._assembly: asyncio.Task[_Parts] | None = None

    async def listen(self, inbox: Inbox) -> NoReturn:
        await (await self._parts()).listener.run(inbox)

    def split(self, text: str) -> list[str]:
        return SPLITTER.split(text)

    async def send(self, post: Post) -> str:
        return await (await self._parts()).posts.send(post)

    async def download(self, message_id: str, remote: RemoteFile) -> File:
        return await (await self._parts()).files.download(message_id, remote)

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

    async def finish_draft(self, handle: str, post: Post) -> None:
        await (await self._parts()).drafts.finish(handle, post)

    async def _parts(self) -> _Parts:
        if self._assembly is None:
            self._assembly = asyncio.create_task(asyncio.to_thread(_assemble, self._settings))
        return await asyncio.shield(self._assembly)
