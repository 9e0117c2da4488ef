"""Getting one delivery into its chat, piece by piece, for as long as there is hope."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from agw_actors.actors.channel.drafting import Drafting
from agw_actors.actors.channel.line import Line
from agw_actors.channels.pacing import Pace
from agw_actors.channels.protocol import CannotPost, Edits, SendError, TryAgain
from agw_actors.domain import texts
from agw_actors.domain.errors import Refused, Superseded
from agw_actors.domain.messages import Attachment, Post, storable
from agw_actors.domain.outbox import Delivery
from agw_actors.domain.stream import File
from agw_actors.store.files import get_file
from agw_actors.usecases import channel_reports

log = logging.getLogger(__name__)

T = TypeVar("T")
Piece = str | Attachment | File

_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 30
_GIVE_UP_SECONDS = 86_400
_ONLY_FILES = "📎"  # A file carries no author, so it comes after a post that does.
_MOST_TEXT_PIECES = 10


class Delivering:
    def __init__(self, line: Line, pace: Pace, delivery: Delivery, drafting: Drafting | None) -> None:
        self._line = line
        self._pace = pace
        self._delivery = delivery
        self._drafting = drafting

    async def run(self) -> None:
        line, delivery = self._line, self._delivery
        try:
            if delivery.amends:
                await self._amend(delivery.amends)
                await self._report(1, None, last=True)
            elif delivery.closes_draft:
                shown = self._drafting.shown_text if self._drafting else ""
                text = line.channel.split(f"{shown}\n\n{delivery.post.text}".strip())[0]
                await self._report(1, await self._finish_draft(text), last=True)
            else:
                await self._send_pieces()
        except Superseded:
            raise
        except Exception as error:  # Whatever it is, it must not hold the chat's other posts up for ever.
            line.warn(f"Message {delivery.message_id} could not be delivered", error)
            cause = line.cause(error)
            await line.ledger.insist(channel_reports.report_undeliverable, line.lease, delivery, cause)

    async def _amend(self, post_key: str) -> None:
        channel, post = self._line.channel, self._delivery.post
        message_id = await self._line.ledger.insist(channel_reports.find_last_piece, post_key)
        if message_id and isinstance(channel, Edits):
            text = f"{channel.split(post.text)[-1]}\n\n{self._delivery.note}"
            await self._pace.wait()
            await self._persist(partial(channel.edit, message_id, replace(post, text=text, mentions=None)))

    async def _send_pieces(self) -> None:
        delivery, whole = self._delivery, self._delivery.post
        # Splitting a megabyte takes a while, and events must be acknowledged meanwhile.
        parts = await asyncio.to_thread(self._line.channel.split, whole.text or _ONLY_FILES)
        pieces: list[Piece] = [*parts, *delivery.files]
        if len(parts) > _MOST_TEXT_PIECES:
            file = File("answer.md", "text/markdown", storable(whole.text).encode())
            pieces[1 : len(parts)] = [texts.WHOLE_IN_FILE(whole.language), file]
        for number, piece in enumerate(pieces[delivery.pieces_sent :], delivery.pieces_sent + 1):
            post = replace(
                whole,
                key=f"{whole.key}-{number}",
                text="",
                mentions=whole.mentions if number == 1 else None,
                buttons=whole.buttons if number == len(pieces) else (),
            )
            await self._report(
                number, await self._send_or_explain(post, piece, number), last=number == len(pieces)
            )

    async def _send_or_explain(self, post: Post, piece: Piece, number: int) -> str:
        try:
            return await self._send_piece(post, piece, number)
        except (SendError, Refused) as error:
            if isinstance(piece, str) and isinstance(error, CannotPost | TryAgain):
                raise
            self._line.warn(f"A part of message {self._delivery.message_id} was refused", error)
            text = texts.WITHHELD(post.language, cause=self._line.cause(error))
        if not isinstance(piece, str):
            text = f"{_ONLY_FILES} {piece.name}: {text}"
        # With no buttons: nobody should approve what they could not read.
        return await self._persist(partial(self._send, replace(post, text=text, buttons=())))

    async def _send_piece(self, post: Post, piece: Piece, number: int) -> str:
        if isinstance(piece, Attachment):
            piece = File(piece.name, piece.media_type, await self._line.ledger.read(get_file, piece.id))
        if isinstance(piece, File):
            return await self._persist(partial(self._send, post, piece))
        if self._drafting and number == 1:
            if platform_id := await self._finish_draft(piece):
                return platform_id
            post = self._drafting.with_steps(post)
        return await self._persist(partial(self._send, replace(post, text=piece)))

    async def _finish_draft(self, text: str) -> str | None:
        """None if there is no draft, or it cannot take the text."""
        if self._drafting is None:
            return None
        try:
            return await self._persist(partial(self._drafting.finish, text))
        except SendError as error:
            self._line.warn(f"The draft of turn {self._delivery.turn_id} could not be finished", error)
        # Or its preview would pass for a second answer.
        note = (
            self._delivery.post.text
            if self._delivery.closes_draft
            else texts.SEE_BELOW(self._delivery.post.language)
        )
        with suppress(SendError):
            await self._persist(partial(self._drafting.finish, note))
        return None

    async def _send(self, post: Post, file: File | None = None) -> str:
        await self._pace.wait()
        return await (self._line.channel.send_file(post, file) if file else self._line.channel.send(post))

    async def _report(self, number: int, platform_id: str | None, *, last: bool) -> None:
        # The report names the delivery, and need not carry its text again for every piece.
        sent = replace(self._delivery, post=replace(self._delivery.post, text=""), pieces_sent=number)
        await self._line.ledger.insist(
            channel_reports.report_piece_sent, self._line.lease, sent, platform_id, last=last
        )

    async def _persist(self, call: Callable[[], Awaitable[T]]) -> T:
        pause = _FIRST_RETRY_SECONDS
        while True:
            try:
                return await call()
            except TryAgain as error:
                if time.time() - self._delivery.created_at > _GIVE_UP_SECONDS:
                    raise
                log.info(
                    "Message %s will be sent again: %s", self._delivery.message_id, self._line.cause(error)
                )
                await asyncio.sleep(error.after or pause)
                pause = min(2 * pause, _LONGEST_RETRY_SECONDS)
