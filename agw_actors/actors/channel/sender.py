"""All that goes to one chat: the outbox in order, and between its posts, growing drafts and boards."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from agw_actors.actors.channel.delivering import Delivering
from agw_actors.actors.channel.drafting import Drafting
from agw_actors.actors.channel.line import Line
from agw_actors.channels.protocol import Edits, SendError, TryAgain
from agw_actors.domain.events import TurnEvent
from agw_actors.domain.messages import Chat
from agw_actors.domain.outbox import Delivery, Draft, LivePost
from agw_actors.usecases import channel_reports

_BOARD_SECONDS = 1.0
_THRIFTY_BOARD_SECONDS = 60.0


class ChatSender:
    def __init__(self, line: Line, chat: Chat) -> None:
        self._line = line
        self._pace = line.channel.pace_for(chat)
        self._outbox: deque[Delivery] = deque()
        self._drafts: dict[str, Drafting] = {}
        self._ended_drafts: list[str] = []
        self._outdated: dict[str, float] = {}  # Boards' messages, and when each is due.
        self._changed = asyncio.Event()

    def deliver(self, delivery: Delivery) -> None:
        self._outbox.append(delivery)
        self._changed.set()

    def expect(self, draft: Draft) -> None:
        if draft.id not in self._drafts:
            may_preview = not any(each.is_preview for each in self._drafts.values())
            self._drafts[draft.id] = Drafting(self._line, self._pace, draft, may_preview=may_preview)
        self._drafts[draft.id].start_over()
        self._changed.set()

    def update(self, board: LivePost) -> None:
        pause = _THRIFTY_BOARD_SECONDS if board.is_thrifty else _BOARD_SECONDS
        self._outdated.setdefault(board.id, time.monotonic() + pause)
        self._changed.set()

    def show(self, event: TurnEvent) -> None:
        for drafting in self._drafts.values():
            if drafting.draft.turn_id == event.turn_id:
                if event.kind == "ended":
                    self._ended_drafts.append(drafting.draft.id)
                else:
                    drafting.hear(event)
                self._changed.set()

    def forget_draft(self, platform_id: str) -> None:
        self._drafts = {key: each for key, each in self._drafts.items() if each.draft.shown_as != platform_id}

    async def freeze_drafts(self) -> None:
        await asyncio.gather(*(each.freeze() for each in self._drafts.values()), return_exceptions=True)

    async def run(self) -> None:
        """Returns when there is nothing left to send or to wait for."""
        while self._outbox or self._drafts or self._outdated or time.monotonic() < self._pace.rested_at:
            self._changed.clear()
            if self._outbox:
                delivery = self._outbox.popleft()
                drafting = self._drafts.pop(Draft.id_of(delivery.turn_id or 0, delivery.post), None)
                await Delivering(self._line, self._pace, delivery, drafting).run()
                for each in self._drafts.values():
                    each.give_way(delivery.post)
            elif self._ended_drafts:
                self._drafts.pop(self._ended_drafts.pop(), None)
            else:
                await self._do_what_is_due()

    async def _do_what_is_due(self) -> None:
        """Only while the pace has room to spare, so that an answer never waits for a draft or a board."""
        due: list[tuple[float, Callable[[], Awaitable[None]]]]
        due = [(each.due_at, each.do_what_is_due) for each in self._drafts.values()]
        due += [(at, partial(self._update_board, board_id)) for board_id, at in self._outdated.items()]
        wait = self._pace.rested_at - time.monotonic()
        if due:
            at, job = min(due, key=lambda entry: entry[0])
            if (wait := max(self._pace.spare_at, at) - time.monotonic()) <= 0:
                await job()
                return
        with suppress(TimeoutError):
            async with asyncio.timeout(None if wait == math.inf else wait):
                await self._changed.wait()

    async def _update_board(self, board_id: str) -> None:
        line = self._line
        del self._outdated[board_id]
        board = await line.ledger.insist(channel_reports.fetch_live_post, line.lease, board_id)
        if board is None:
            return
        shown_as = None
        try:
            if isinstance(line.channel, Edits) and board.shown_as:
                await self._pace.wait()
                await line.channel.edit(board.shown_as, board.post)
                shown_as = board.shown_as
            elif isinstance(line.channel, Edits):
                await self._pace.wait()
                shown_as = await line.channel.send(board.post)
        except TryAgain as error:
            self._outdated[board_id] = time.monotonic() + max(error.after or 0, _BOARD_SECONDS)
            return
        except SendError as error:
            line.warn("The board's message could not be updated", error)
        await line.ledger.insist(channel_reports.report_live_post, line.lease, board, shown_as)
