"""Guardian around one attempt: the snapshot before it, the review of what it asks, and what it changed.

A backend that always asks first cannot act until it is answered. So its snapshot is taken beside the prompt,
only the first answer waits for it, and a turn that uses no tool waits for nothing. Any other backend gets
its prompt once the snapshot is stored, and so does a workspace's first turn, whose snapshot takes longest.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from agw_actors.actors.agent.link import Link
from agw_actors.actors.agent.reviewing import review
from agw_actors.actors.agent.vault import vault_of
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain import texts
from agw_actors.domain.changes import Snapshot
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


class Guard:
    def __init__(self, ledger: LedgerClient, link: Link, claim: Claim, before: Snapshot | None) -> None:
        """`before` is the snapshot that an earlier process took for this attempt."""
        self._ledger = ledger
        self._link = link
        self._claim = claim
        self._before = before
        self._is_stored = before is not None
        self._taking: asyncio.Future[str | Exception] | None = None
        self._workspace = ""
        self._asks_first = False
        self._may_have_acted = before is not None
        self._failure = ""

    async def begin(self, show: Callable[[Tool], None]) -> None:
        """Comes right before the prompt. It does nothing the second time."""
        if self._link.traits.runs_tools and self._link.disclosure is None:
            await self._link.probe()  # A turn that is picked up after a restart comes before the first one.
        coverage = self._link.coverage
        if self._before or self._taking or not (coverage and coverage.workspace):
            return
        self._workspace, self._asks_first = coverage.workspace, coverage.asks_first == "always"
        vault, loop = vault_of(self._link.home, self._workspace), asyncio.get_running_loop()

        def progress(done: int, total: int) -> None:
            if total >= _MANY_FILES:
                step = Tool(
                    "snapshot",
                    "snapshot",
                    "completed" if done == total else "running",
                    f"{done:,} / {total:,}",
                )
                loop.call_soon_threadsafe(show, step)

        if self._asks_first and vault.is_used:
            # OpenCode runs a bare `> file` unasked. Should that overtake the snapshot, the file is marked.
            self._taking = vault.take(progress, as_of=time.time_ns())
            return
        self._taking = vault.take(progress)
        await asyncio.wait([self._taking])
        if not self._asks_first:
            await self.note_tool()

    async def note_tool(self) -> None:
        """From here on the workspace may change, so the ledger must know the snapshot."""
        self._may_have_acted = True
        if self._taking and not self._is_stored:
            taken = await asyncio.shield(self._taking)
            if isinstance(taken, Exception):
                self._failure = self._link.cause(str(taken))
                return
            self._before = Snapshot(self._workspace, taken)
            await self._ledger.insist(
                agent_reports.report_snapshot, self._claim, self._before, may_write=not self._asks_first
            )
            self._is_stored = True

    async def put(self, ask: Ask) -> Decision | None:
        """Hands it to the ledger, and returns what is decided without a person."""
        await self.note_tool()
        found = await self._review(ask) if ask.kind == "permission" else UNREADABLE
        shown = replace(ask, text=self._link.masked(ask.text), operations=())
        return await self._ledger.insist(agent_reports.report_ask, self._claim, shown, found)

    async def end(self) -> None:
        """Comes when the backend has stopped, and before the turn's end is reported."""
        if not self._may_have_acted:
            if self._taking:
                self._taking.cancel()
            return
        with suppress(Superseded):  # What a dismissed agent has changed is still recorded.
            await self.note_tool()
        if before := self._before:
            recorded = await vault_of(self._link.home, before.workspace).changes_since(
                before.id, self._link.masked
            )
            await self._ledger.insist(record_changes, self._claim.attempt_key, recorded)
        elif self._failure:
            await self._ledger.insist(report_unrecorded, self._claim.turn_id, self._failure)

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
