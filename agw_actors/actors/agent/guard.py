"""Guardian around one attempt: the snapshot before it, the review of what it asks, and what it changed.

A backend that always asks first cannot act until it is answered. So its snapshot is taken beside the prompt,
only the first answer waits for it, and a turn that uses no tool waits for nothing. Any other backend gets
its prompt once the snapshot is taken, and so does a workspace's first turn, whose snapshot takes longest.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from agw_actors.actors.agent.link import Link
from agw_actors.actors.agent.reviewing import review
from agw_actors.actors.agent.vault import vault_of
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain import texts
from agw_actors.domain.changes import Recorded, Snapshot
from agw_actors.domain.errors import Superseded
from agw_actors.domain.events import Decision
from agw_actors.domain.listings import code_span
from agw_actors.domain.reviews import UNREADABLE, Concern, Review
from agw_actors.domain.stream import Ask, Tool
from agw_actors.domain.texts import Phrase
from agw_actors.usecases import agent_reports
from agw_actors.usecases.agent_reports import Claim
from agw_actors.usecases.changes import record_changes, report_unrecorded

log = logging.getLogger(__name__)

_MANY_FILES = 1_000
_STORING_SECONDS = 0.25


class Guard:
    def __init__(self, ledger: LedgerClient, link: Link, claim: Claim, before: Snapshot | None) -> None:
        """`before` is the snapshot that an earlier process took for this attempt."""
        self._ledger = ledger
        self._link = link
        self._claim = claim
        self._before = before
        self._taking: asyncio.Future[Snapshot | Exception] | None = None
        self._storing_soon: asyncio.Task[None] | None = None
        self._may_have_acted = before is not None
        self._is_noted = False
        self._failure = ""

    @property
    def _asks_first(self) -> bool:
        return self._link.disclosure is not None and self._link.disclosure.asks_first == "always"

    async def begin(self, show: Callable[[Tool], None]) -> None:
        """Comes right before the prompt. It does nothing the second time."""
        if self._link.traits.runs_tools and self._link.disclosure is None:
            await self._link.probe()  # A turn that is picked up after a restart comes before the first one.
        coverage = self._link.coverage
        if self._before or self._taking or not (coverage and coverage.workspace):
            return
        vault, loop = vault_of(self._link.home, coverage.workspace), asyncio.get_running_loop()

        def progress(done: int, total: int) -> None:
            if total >= _MANY_FILES:
                state: Final = "completed" if done == total else "running"
                loop.call_soon_threadsafe(show, Tool("snapshot", "snapshot", state, f"{done:,} / {total:,}"))

        if self._asks_first and vault.is_used:
            # OpenCode runs a bare `> file` unasked. Should that overtake the snapshot, the file is marked.
            self._taking = vault.take(progress, as_of=time.time_ns())
            return
        self._taking = vault.take(progress)
        await asyncio.wait([self._taking])
        if "tools" not in self._link.traits.gives:
            await self.note_tool()
        elif not self._asks_first:  # It could act while AGW is down. A quick answer is spared the commit.
            self._storing_soon = asyncio.create_task(self._store(may_write=False, delay=_STORING_SECONDS))

    async def note_tool(self) -> None:
        """From here on the workspace may change, so the ledger must know the snapshot."""
        self._may_have_acted = True
        if not self._is_noted:
            await self._store(may_write=not self._asks_first)
            self._is_noted = True

    async def put(self, ask: Ask) -> Decision | None:
        """Hands it to the ledger, and returns what is decided without a person."""
        await self.note_tool()
        found = await self._review(ask) if ask.kind == "permission" else UNREADABLE
        shown = replace(ask, text=self._link.masked(ask.text), operations=())
        return await self._ledger.insist(agent_reports.report_ask, self._claim, shown, found)

    async def end(self, *, saw_all: bool) -> None:
        """Comes when the backend has stopped, and before the turn's end is reported."""
        if self._storing_soon:
            self._storing_soon.cancel()
            self._may_have_acted |= not saw_all
        recorded = Recorded()
        if self._may_have_acted:
            await self.note_tool()
            if before := self._before:
                vault = vault_of(self._link.home, before.workspace)
                recorded = await vault.changes_since(before.id, self._link.masked)
            elif self._failure:
                await self._ledger.insist(report_unrecorded, self._claim.turn_id, self._failure)
        elif self._taking:
            self._taking.cancel()
        if self._before:
            await self._ledger.insist(record_changes, self._claim.attempt_key, recorded)

    async def _store(self, *, may_write: bool, delay: float = 0) -> None:
        await asyncio.sleep(delay)
        taken = await asyncio.shield(self._taking) if self._taking else self._before
        if isinstance(taken, Exception):
            self._failure = self._link.cause(str(taken))
        elif taken:
            self._before = taken
            with suppress(Superseded):  # What a dismissed agent has changed is still recorded.
                await self._ledger.insist(
                    agent_reports.report_snapshot, self._claim, taken, may_write=may_write
                )

    async def _review(self, ask: Ask) -> Review:
        try:
            found = await asyncio.to_thread(review, ask, self._link)
        except Exception:
            log.exception("A request could not be reviewed")
            return replace(UNREADABLE, risk="high")
        if self._before or not found.may_change:
            return found
        concerns = (*found.concerns, self._no_way_back())
        # Routine work is one kind of thing to allow, whichever file or command it is about.
        return (
            Review("medium", concerns, scope="routine")
            if found.risk == "low"
            else replace(found, concerns=concerns)
        )

    def _no_way_back(self) -> Concern:
        if not self._failure:
            return Concern("snapshot.none", texts.NO_SNAPSHOT)
        cause = code_span(self._failure)
        return Concern(
            "snapshot.failed",
            Phrase(texts.SNAPSHOT_FAILED("en", cause=cause), texts.SNAPSHOT_FAILED("zh", cause=cause)),
        )
