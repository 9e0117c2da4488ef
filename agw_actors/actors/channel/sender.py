"""All that goes to one chat: the outbox in order, and between its posts, growing drafts and boards."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.channels.protocol import Channel, Edits, SendError, Streams, TryAgain
from agw_actors.domain.errors import Refused, Superseded
from agw_actors.domain.events import GrowingText, TurnEvent
from agw_actors.domain.messages import Attachment, Post
from agw_actors.domain.outbox import Delivery, Draft, LivePost
from agw_actors.domain.stream import File
from agw_actors.store.files import get_file
from agw_actors.store.tables import Lease
from agw_actors.usecases import channel_reports

log = logging.getLogger(__name__)

T = TypeVar("T")

_FIRST_PREVIEW_SECONDS = 0.2  # An answer that is done by then costs one call, and not four.
_PREVIEW_SECONDS = 1.0
_LONGEST_PREVIEW = 50_000
_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 30
_ONLY_FILES = "📎"  # A file carries no author, so it comes after a post that does.
_GIVE_UP_SECONDS = 86_400


@dataclass
class _LiveDraft:
    draft: Draft
    text: GrowingText = field(default_factory=GrowingText)
    shown_text: str = ""
    due_at: float | None = None
    streaming: bool = True


class ChatSender:
    def __init__(
        self, channel: Channel, ledger: LedgerClient, lease: Lease, mask: Callable[[str], str]
    ) -> None:
        self._channel = channel
        self._ledger = ledger
        self._lease = lease
        self._mask = mask
        self._outbox: deque[Delivery] = deque()
        self._drafts: dict[str, _LiveDraft] = {}
        self._ended_drafts: list[str] = []
        self._outdated: dict[str, float] = {}  # Boards' messages, and when each is due.
        self._changed = asyncio.Event()
        self._next_post_at = 0.0

    def deliver(self, delivery: Delivery) -> None:
        self._outbox.append(delivery)
        self._changed.set()

    def expect(self, draft: Draft) -> None:
        if isinstance(self._channel, Streams):
            self._drafts.setdefault(draft.id, _LiveDraft(draft)).text = GrowingText()

    def update(self, board: LivePost) -> None:
        self._outdated.setdefault(board.id, time.monotonic() + _PREVIEW_SECONDS)
        self._changed.set()

    def show(self, event: TurnEvent) -> None:
        for live in self._drafts.values():
            if live.draft.turn_id == event.turn_id:
                self._grow(live, event)

    def _grow(self, live: _LiveDraft, event: TurnEvent) -> None:
        if event.kind == "started":
            live.text = GrowingText()
        elif event.kind == "ended":
            self._ended_drafts.append(live.draft.id)
        elif event.kind == "text" and live.streaming:
            live.text.add(event.text or "", event.offset)
            pause = _PREVIEW_SECONDS if live.draft.handle else _FIRST_PREVIEW_SECONDS
            live.due_at = live.due_at or time.monotonic() + pause
        self._changed.set()

    async def run(self) -> None:
        """Returns when there is nothing left to send or to wait for."""
        while self._outbox or self._drafts or self._outdated or time.monotonic() < self._next_post_at:
            self._changed.clear()
            if self._outbox:
                await self._deliver(self._outbox.popleft())
            elif self._ended_drafts:
                self._drafts.pop(self._ended_drafts.pop(), None)
            else:
                await self._do_what_is_due()

    async def _do_what_is_due(self) -> None:
        due = [(live.due_at, partial(self._refresh, live)) for live in self._drafts.values() if live.due_at]
        due += [(at, partial(self._update_board, board_id)) for board_id, at in self._outdated.items()]
        at, job = min(due, key=lambda entry: entry[0], default=(self._next_post_at, None))
        wait = at - time.monotonic()
        if job and wait <= 0:
            await job()
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(None if self._drafts and not due else wait):
                await self._changed.wait()

    async def _update_board(self, board_id: str) -> None:
        del self._outdated[board_id]
        board = await self._ledger.insist(channel_reports.fetch_live_post, self._lease, board_id)
        if board is None:
            return
        shown_as = None
        try:
            if isinstance(self._channel, Edits):
                if board.shown_as:
                    await self._channel.edit(board.shown_as, board.post)
                shown_as = board.shown_as or await self._send(board.post)
        except TryAgain as error:
            self._outdated[board_id] = time.monotonic() + max(error.after or 0, _PREVIEW_SECONDS)
            return
        except SendError as error:
            log.warning("The board's message could not be updated: %s", self._mask(str(error)))
        await self._ledger.insist(channel_reports.report_live_post, self._lease, board, shown_as)

    async def _refresh(self, live: _LiveDraft) -> None:
        live.due_at = None
        text = next(iter(self._channel.split(str(live.text)[:_LONGEST_PREVIEW])), "")
        if not text.strip() or text == live.shown_text:
            return
        try:
            await self._stream(live, replace(live.draft.post, text=text))
            live.shown_text = text
        except TryAgain as error:
            live.due_at = time.monotonic() + max(error.after or 0, _PREVIEW_SECONDS)
        except SendError as error:
            log.warning("Turn %s is not streamed any further: %s", live.draft.turn_id, self._mask(str(error)))
            live.streaming = False

    async def _stream(self, live: _LiveDraft, post: Post) -> None:
        assert isinstance(self._channel, Streams)
        if live.draft.handle and live.draft.shown_as:
            await self._channel.update_draft(live.draft.handle, post)
            return
        if live.draft.handle is None:
            begun = replace(live.draft, handle=await self._channel.create_draft(post))
            if not await self._ledger.insist(channel_reports.begin_draft, self._lease, begun):
                return
            live.draft = begun
        await self._reveal(live, post)

    async def _reveal(self, live: _LiveDraft, post: Post) -> None:
        assert isinstance(self._channel, Streams)
        await self._wait_to_post()
        shown_as = await self._channel.show_draft(live.draft.handle or "", post)
        live.draft = replace(live.draft, shown_as=shown_as)
        await self._ledger.insist(channel_reports.report_draft_shown, self._lease, live.draft.id, shown_as)

    async def _deliver(self, delivery: Delivery) -> None:
        live = self._drafts.pop(Draft.id_of(delivery.turn_id or 0, delivery.post), None)
        try:
            pieces = await self._pieces_of(delivery, live)
            for number, piece in enumerate(pieces[delivery.pieces_sent :], delivery.pieces_sent + 1):
                platform_id = await self._deliver_piece(delivery, number, piece, live)
                # The report names the delivery, and need not carry its text again for every piece.
                sent = replace(delivery, post=replace(delivery.post, text=""), pieces_sent=number)
                await self._ledger.insist(
                    channel_reports.report_piece_sent,
                    self._lease,
                    sent,
                    platform_id,
                    last=number == len(pieces),
                )
        except Superseded:
            raise
        except Exception as error:  # Whatever it is, it must not hold the chat's other posts up for ever.
            cause = self._mask(str(error))
            log.warning("Message %s could not be delivered: %s", delivery.message_id, cause)
            await self._ledger.insist(channel_reports.report_undeliverable, self._lease, delivery, cause)

    async def _pieces_of(self, delivery: Delivery, live: _LiveDraft | None) -> list[str | Attachment]:
        text = delivery.post.text
        if delivery.closes_draft:
            return [self._channel.split(f"{live.shown_text if live else ''}\n\n{text}".strip())[0]]
        # Splitting a megabyte takes a while, and events must be acknowledged meanwhile.
        return [*await asyncio.to_thread(self._channel.split, text or _ONLY_FILES), *delivery.files]

    async def _deliver_piece(
        self, delivery: Delivery, number: int, piece: str | Attachment, live: _LiveDraft | None
    ) -> str | None:
        post = replace(delivery.post, key=f"{delivery.post.key}-{number}", text="")
        if isinstance(piece, Attachment):
            try:
                file = File(piece.name, piece.media_type, await self._ledger.read(get_file, piece.id))
                return await self._persist(delivery, partial(self._send, post, file))
            except (SendError, Refused) as error:
                piece = f"{_ONLY_FILES} {piece.name}: {self._mask(str(error))}"
        elif live and number == 1 and (platform_id := await self._finish(live, piece, delivery)):
            return platform_id
        if delivery.closes_draft:
            return None
        return await self._persist(delivery, partial(self._send, replace(post, text=piece)))

    async def _finish(self, live: _LiveDraft, text: str, delivery: Delivery) -> str | None:
        """Puts the text into the turn's draft. None if there is none, or it cannot take it."""
        channel, handle = self._channel, live.draft.handle
        if handle is None or not isinstance(channel, Streams):
            return None
        post = replace(live.draft.post, text=text)
        try:
            if live.draft.shown_as is None:
                await self._persist(delivery, lambda: self._reveal(live, post))
            await self._persist(delivery, lambda: channel.finish_draft(handle, post))
        except SendError as error:
            log.warning(
                "The draft of turn %s could not be finished: %s", delivery.turn_id, self._mask(str(error))
            )
            return None
        return live.draft.shown_as

    async def _send(self, post: Post, file: File | None = None) -> str:
        await self._wait_to_post()
        return await (self._channel.send_file(post, file) if file else self._channel.send(post))

    async def _wait_to_post(self) -> None:
        await asyncio.sleep(self._next_post_at - time.monotonic())
        self._next_post_at = time.monotonic() + self._channel.send_interval

    async def _persist(self, delivery: Delivery, call: Callable[[], Awaitable[T]]) -> T:
        pause = _FIRST_RETRY_SECONDS
        while True:
            try:
                return await call()
            except TryAgain as error:
                if time.time() - delivery.created_at > _GIVE_UP_SECONDS:
                    raise
                log.info("Message %s will be sent again: %s", delivery.message_id, self._mask(str(error)))
                await asyncio.sleep(error.after or pause)
                pause = min(2 * pause, _LONGEST_RETRY_SECONDS)
