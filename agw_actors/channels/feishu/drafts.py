"""Drafts as streaming cards.

Every write to a card needs a higher sequence number than the last, whichever process made that. So a
handle holds the card's id and its time of birth, and the sequence is the card's age in milliseconds:
the 14 days that a card lives fit the 31 bits that Feishu allows.
"""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from agw_actors.channels.bounded import Bounded
from agw_actors.channels.feishu import cards
from agw_actors.channels.feishu.api import Api, Outgoing
from agw_actors.channels.feishu.errors import SEQUENCE_BEHIND, STREAM_CLOSED, CallRefused
from agw_actors.channels.feishu.markup import card_text
from agw_actors.channels.feishu.posts import Posts
from agw_actors.domain.messages import Post

_LAST_SEQUENCE = 2**31 - 1
_LEAPS = (1_000, 60_000, 3_600_000, 86_400_000)  # Past a predecessor whose clock was ahead of this one.

_Write = Callable[[str, int], Awaitable[None]]


@dataclass
class _Draft:
    card_id: str
    born_at: float
    sequence: int = 0
    stream_closed: bool = False
    frame: str = ""  # The card as it was last sent, less its text.

    @property
    def age(self) -> float:
        return time.time() - self.born_at

    async def write(self, call: _Write) -> None:
        for leap in _LEAPS:
            try:
                return await call(self.card_id, self._next_sequence())
            except CallRefused as refusal:
                if refusal.code not in SEQUENCE_BEHIND:
                    raise
                self.sequence += leap
        return await call(self.card_id, self._next_sequence())

    async def write_to_stream(self, call: _Write) -> None:
        try:
            await self.write(call)
        except CallRefused as refusal:
            if refusal.code not in STREAM_CLOSED:
                raise
            self.stream_closed = True

    def _next_sequence(self) -> int:
        self.sequence = min(max(self.sequence + 1, int(self.age * 1000)), _LAST_SEQUENCE)
        return self.sequence


class Drafts:
    def __init__(self, api: Api, posts: Posts, stream_seconds: float) -> None:
        self._api = api
        self._posts = posts
        self._stream_seconds = stream_seconds
        self._open = Bounded[str, _Draft]()  # A handle is enough to go on with any.

    async def create(self, post: Post) -> str:
        born_at = time.time()
        card_id = await self._api.create_card(cards.card(post, streaming=True))
        handle = f"{card_id}@{born_at:.3f}"
        self._draft(handle).frame = _frame(post)
        return handle

    async def show(self, handle: str, post: Post) -> str:
        # A uuid of its own: if the draft fails, the post that replaces it may have the same key.
        message = Outgoing("interactive", cards.card_reference(_parse(handle).card_id), f"draft-{post.key}")
        return await self._posts.place(post, message)

    async def update(self, handle: str, post: Post) -> None:
        draft = self._draft(handle)
        if draft.age > self._stream_seconds:
            await self.freeze(handle)
        if draft.frame == _frame(post) and not draft.stream_closed:
            stream = partial(self._api.stream_text, element_id=cards.TEXT_ELEMENT, text=card_text(post.text))
            await draft.write_to_stream(stream)
            if not draft.stream_closed:
                return
            await draft.write_to_stream(self._api.end_streaming)  # One that timed out still shows as busy.
        await self._replace(draft, post)

    async def freeze(self, handle: str) -> None:
        draft = self._draft(handle)
        if not draft.stream_closed:
            await draft.write_to_stream(self._api.end_streaming)
            draft.stream_closed = True

    async def finish(self, handle: str, post: Post) -> None:
        draft = self._open.pop(handle, None) or _parse(handle)
        # In this order, a card whose final text is refused is at least not left streaming.
        await draft.write_to_stream(self._api.end_streaming)
        draft.stream_closed = True
        await self._replace(draft, post)

    def _draft(self, handle: str) -> _Draft:
        return self._open.setdefault(handle, _parse(handle))

    async def _replace(self, draft: _Draft, post: Post) -> None:
        """Unlike streamed text, a whole card is taken however old the stream is."""
        card = cards.card(post, streaming=not draft.stream_closed)
        await draft.write(partial(self._api.replace_card, card=card))
        draft.frame = _frame(post)


def _frame(post: Post) -> str:
    return cards.card(replace(post, text=""))


def _parse(handle: str) -> _Draft:
    card_id, _, born_at = handle.rpartition("@")
    return _Draft(card_id, float(born_at))
