"""The scheduler without Ray. It decides when a board is looked at; the rules run inside the ledger."""

import asyncio
import logging
from collections.abc import Callable

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.events import BOARD, BoardDue, Missed
from agw_actors.usecases.scheduling import advance_board, boards_at_work

log = logging.getLogger(__name__)

_AFTER_ERROR_SECONDS = 30


class BoardService:
    def __init__(self, ledger: LedgerClient, show_state: Callable[[str], None]) -> None:
        self._show_state = show_state
        self._ledger = ledger
        self._tasks = asyncio.TaskGroup()
        self._timers: dict[str, asyncio.TimerHandle] = {}

    async def serve(self) -> None:
        async with self._tasks:
            async for events in self._ledger.follow(BOARD):
                due = {event.room_id for event in events if isinstance(event, BoardDue)}
                if Missed() in events:
                    due |= await self._ledger.insist(boards_at_work)
                    self._show_state("scheduling")
                for room_id in due:
                    self._look_at(room_id)

    def _look_at(self, room_id: str) -> None:
        self._tasks.create_task(self._advance(room_id))

    async def _advance(self, room_id: str) -> None:
        try:
            wait = await self._ledger.insist(advance_board, room_id)
        except Exception:  # One broken board must not stop the others.
            log.exception("The board of %s could not be advanced", room_id)
            wait = _AFTER_ERROR_SECONDS
        if timer := self._timers.pop(room_id, None):
            timer.cancel()
        if wait is not None:
            self._timers[room_id] = asyncio.get_running_loop().call_later(wait, self._look_at, room_id)
