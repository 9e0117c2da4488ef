"""One turn's draft in one chat: gathering its previews, and showing them at a pace that saves calls."""

import math
import time

from msgspec.structs import replace

from agw_actors.actors.channel.edited_draft import streams_of
from agw_actors.actors.channel.line import Line
from agw_actors.channels.pacing import Pace
from agw_actors.channels.protocol import Channel, Previews, SendError, Streams, TryAgain
from agw_actors.domain.events import GrowingText, TurnEvent
from agw_actors.domain.messages import Post
from agw_actors.domain.outbox import Draft
from agw_actors.domain.stream import Tool
from agw_actors.usecases import channel_reports

FIRST_PREVIEW_SECONDS = 0.3  # An answer that is done by then costs one call, and not four.
SILENT_SECONDS = 3.0  # By then people want a sign of life, and a way to stop it.
PREVIEW_SECONDS = 1.0
_SLOWEST_PREVIEW_SECONDS = 15.0
_SLOWDOWN = 60  # After a minute, the pause is that share of the draft's age.
_LONGEST_PREVIEW = 50_000
_REASONING_KEPT = 2_000


class Drafting:
    def __init__(self, line: Line, pace: Pace, draft: Draft, *, may_preview: bool) -> None:
        self.draft = draft
        self.shown_text = ""
        self._line = line
        self._pace = pace
        self._previews = _previews_for(draft, line.channel) if may_preview else None
        # All times here are monotonic. Only the stored one is the time of day, for a successor to read.
        self._begun_at = draft.begun_at and time.monotonic() - (time.time() - draft.begun_at)
        self._streams = streams_of(line.channel, pace, draft.shown_as)
        self._is_growing = draft.streams and bool(self._previews or self._streams)
        self._is_frozen = False
        self._refresh_at = math.inf if draft.shown_as else time.monotonic() + SILENT_SECONDS
        self._shown: Post | None = None
        self.start_over()

    @property
    def is_preview(self) -> bool:
        return self._previews is not None

    @property
    def due_at(self) -> float:
        return min(self._refresh_at if self._is_growing else math.inf, self._freeze_at)

    @property
    def _freeze_at(self) -> float:
        if self._is_frozen or not (self._streams and self.draft.handle) or self._begun_at is None:
            return math.inf
        return self._begun_at + self._streams.draft_seconds

    def start_over(self) -> None:
        self._text = GrowingText()
        self._reasoning = ""
        self._steps: dict[str, Tool] = {}

    def hear(self, event: TurnEvent) -> None:
        match event.kind:
            case "started":
                self.start_over()
                return
            case "text":
                self._text.add(event.text or "", event.offset)
            case "reasoning":
                self._reasoning = (self._reasoning + (event.text or ""))[-_REASONING_KEPT:]
            case "tool" if event.tool:
                self._steps[event.tool.call_id] = event.tool
        self._refresh_at = min(self._refresh_at, time.monotonic() + self._pause())

    def give_way(self, post: Post) -> None:
        """To a question, whose answer the turn now waits for."""
        if self._previews and (post.buttons or post.mentions):
            self._refresh_at = math.inf

    def with_steps(self, post: Post) -> Post:
        return replace(post, reasoning=self._reasoning, steps=tuple(self._steps.values()))

    async def do_what_is_due(self) -> None:
        try:
            await (self.freeze() if time.monotonic() >= self._freeze_at else self._refresh())
        except TryAgain as error:
            self._refresh_at = time.monotonic() + max(error.after or 0, self._pause(), PREVIEW_SECONDS)
        except SendError as error:
            self._line.warn(f"Turn {self.draft.turn_id} is not streamed any further", error)
            self._is_growing = False

    async def freeze(self) -> None:
        """If this fails, finishing the draft ends its streaming all the same."""
        if self._streams and self.draft.handle and not self._is_frozen:
            self._is_frozen = True
            await self._streams.freeze_draft(self.draft.handle)

    async def finish(self, text: str) -> str | None:
        """Puts the text in place of the preview. Returns the platform's id, or None if nothing was begun."""
        if not (self._streams and self.draft.handle):
            return None
        post = self.with_steps(replace(self.draft.post, text=text, buttons=()))
        if self.draft.shown_as is None:
            await self._reveal(self._streams, self.draft.handle, post)
        await self._streams.finish_draft(self.draft.handle, post)
        return self.draft.shown_as

    def _pause(self) -> float:
        if self._begun_at is None:
            return FIRST_PREVIEW_SECONDS
        age = time.monotonic() - self._begun_at
        return min(max(PREVIEW_SECONDS, age / _SLOWDOWN), _SLOWEST_PREVIEW_SECONDS)

    async def _refresh(self) -> None:
        self._refresh_at = math.inf
        text = next(iter(self._line.channel.split(str(self._text)[:_LONGEST_PREVIEW])), "")
        post = self.with_steps(replace(self.draft.post, text=text))
        if self._previews:
            self._begun_at = self._begun_at or time.monotonic()
            self._refresh_at = time.monotonic() + self._previews.preview_seconds
            await self._previews.preview(post)
        elif self._streams:
            await self._grow(self._streams, post)

    async def _grow(self, streams: Streams, post: Post) -> None:
        if self.draft.handle is None:
            now = time.monotonic()
            begun = replace(self.draft, begun_at=time.time(), handle=await streams.create_draft(post))
            if not await self._line.ledger.insist(channel_reports.begin_draft, self._line.lease, begun):
                return
            self.draft, self._shown, self._begun_at = begun, post, now
        handle = self.draft.handle or ""
        if self.draft.shown_as is None:
            await self._reveal(streams, handle, post)
        if post != self._shown:
            await streams.update_draft(handle, post)
        self._shown, self.shown_text = post, post.text

    async def _reveal(self, streams: Streams, handle: str, post: Post) -> None:
        await self._pace.wait()
        shown_as = await streams.show_draft(handle, post)
        self.draft = replace(self.draft, shown_as=shown_as)
        await self._line.ledger.insist(
            channel_reports.report_draft_shown, self._line.lease, self.draft.id, shown_as
        )


def _previews_for(draft: Draft, channel: Channel) -> Previews | None:
    """A draft that a predecessor has begun stays one."""
    if isinstance(channel, Previews) and channel.has_previews(draft.post.chat) and draft.handle is None:
        return channel
    return None
