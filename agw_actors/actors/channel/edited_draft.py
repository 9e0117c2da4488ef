"""Streaming, for a platform that can only edit what it has sent."""

import math

from agw_actors.channels.pacing import Pace
from agw_actors.channels.protocol import Channel, Edits, Streams
from agw_actors.domain.messages import Post


class EditedDraft:
    """One draft as an ordinary post."""

    draft_seconds = math.inf

    def __init__(self, channel: Channel, editor: Edits, pace: Pace, shown_as: str | None) -> None:
        self._channel = channel
        self._editor = editor
        self._pace = pace
        self._shown_as = shown_as or ""

    async def create_draft(self, post: Post) -> str:
        return post.key

    async def show_draft(self, handle: str, post: Post) -> str:
        self._shown_as = await self._channel.send(post)
        return self._shown_as

    async def update_draft(self, handle: str, post: Post) -> None:
        await self._pace.wait()
        await self._editor.edit(self._shown_as, post)

    async def freeze_draft(self, handle: str) -> None:
        """It shows no sign of streaming that would have to be ended."""

    finish_draft = update_draft


def streams_of(channel: Channel, pace: Pace, shown_as: str | None) -> Streams | None:
    if isinstance(channel, Streams):
        return channel
    return EditedDraft(channel, channel, pace, shown_as) if isinstance(channel, Edits) else None
