"""Drafts as stream replies. A stream answers one callback, whose id the handle holds beside its own."""

from msgspec.structs import replace

from agw_actors.channels.bounded import Bounded
from agw_actors.channels.markdown_posts import as_markdown
from agw_actors.channels.protocol import SendError, TryAgain
from agw_actors.channels.wecom.link import Link
from agw_actors.domain import texts
from agw_actors.domain.messages import Post


class Streams:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._callbacks = Bounded[str, str]()  # Their request ids, by message, until a stream answers one.
        self._open = Bounded[str, Post | None]()  # By handle: what each shows, or None once it is closed.

    def offer(self, message_id: str, request_id: str) -> None:
        self._callbacks[message_id] = request_id

    def create(self, post: Post) -> str:
        if (request_id := self._callbacks.pop(post.reply_to or "", None)) is None:
            raise SendError("WeCom streams only the first answer to a message of that chat")
        handle = f"{post.key} {request_id}"
        self._open[handle] = post
        return handle

    async def update(self, handle: str, post: Post) -> None:
        await self._check_open(handle, post)
        await self._respond(handle, post, finish=False)
        self._open[handle] = post

    async def finish(self, handle: str, post: Post) -> None:
        await self._check_open(handle, post)
        await self._respond(handle, post, finish=True)
        self._open[handle] = None

    async def give_up(self, handle: str) -> None:
        """It cannot be changed afterwards, so the answer will be a message of its own."""
        if shown := self._open.get(handle):
            self._open[handle] = None
            await self._point_below(handle, shown)

    async def _check_open(self, handle: str, post: Post) -> None:
        if handle not in self._open:
            # A predecessor's may be closed, and what WeCom does with more text for it is not documented.
            await self._point_below(handle, replace(post, text=""))
            self._open[handle] = None
        if self._open[handle] is None:
            raise SendError("WeCom's stream has been closed")

    async def _point_below(self, handle: str, shown: Post) -> None:
        text = f"{shown.text}\n\n{texts.SEE_BELOW(shown.language)}"
        try:
            await self._respond(handle, replace(shown, text=text), finish=True)
        except TryAgain:
            raise
        except SendError:
            pass  # It has expired.

    async def _respond(self, handle: str, post: Post, *, finish: bool) -> None:
        stream_id, _, request_id = handle.partition(" ")
        stream = {"id": stream_id, "finish": finish, "content": as_markdown(post)}
        await self._link.call("aibot_respond_msg", {"msgtype": "stream", "stream": stream}, request_id)
