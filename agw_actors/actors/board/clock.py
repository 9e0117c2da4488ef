"""The clock without Ray: it runs schedules, begins each day's budgets, and erases what has expired."""

import asyncio

from agw_actors.actors.board.repeating import repeat
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.events import ConfigChanged
from agw_actors.domain.schedules import CLOCK
from agw_actors.store.exports import remove_old_exports
from agw_actors.store.files import remove_unused_files
from agw_actors.usecases.caps import release_held
from agw_actors.usecases.clock import seconds_until_due
from agw_actors.usecases.draining import end_lapsed_drain
from agw_actors.usecases.retention import purge_expired
from agw_actors.usecases.schedule_runs import due_schedules, run_if_due

_LONGEST_SLEEP_SECONDS = 30  # Timers stand still while a laptop sleeps, and the time of day does not.
_TIDY_SECONDS = 3_600
_BETWEEN_STEPS_SECONDS = 0.2


class Clock:
    def __init__(self, ledger: LedgerClient) -> None:
        self._ledger = ledger
        self._timetable_changed = asyncio.Event()
        self._settings_changed = asyncio.Event()

    async def serve(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(repeat(self._do_what_is_due, self._timetable_changed))
            tasks.create_task(repeat(self._tidy, self._settings_changed))
            async for events in self._ledger.follow(CLOCK):
                if events:
                    self._timetable_changed.set()
                if ConfigChanged() in events:
                    self._settings_changed.set()

    async def _do_what_is_due(self) -> float:
        await self._ledger.insist(end_lapsed_drain)
        await self._ledger.insist(release_held)
        due = await self._ledger.insist(due_schedules)
        runs = [self._ledger.insist(run_if_due, schedule_id) for schedule_id in due]
        for outcome in await asyncio.gather(*runs, return_exceptions=True):  # One must not stop the others.
            if outcome:
                raise outcome
        return min(await self._ledger.insist(seconds_until_due), _LONGEST_SLEEP_SECONDS)

    async def _tidy(self) -> float:
        while await self._ledger.insist(purge_expired):
            await asyncio.sleep(_BETWEEN_STEPS_SECONDS)
        await self._ledger.copy(remove_unused_files)
        await self._ledger.copy(remove_old_exports)
        return _TIDY_SECONDS
