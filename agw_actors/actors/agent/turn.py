"""One attempt at one turn, from its assignment to its report."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

from msgspec.structs import replace

from agw_actors.actors.agent.files import TurnFiles
from agw_actors.actors.agent.guard import Guard
from agw_actors.actors.agent.isolation import Isolation
from agw_actors.actors.agent.link import Link
from agw_actors.actors.agent.previews import Previews
from agw_actors.actors.agent.waiting import Waiting
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.backends.protocol import (
    Attempt,
    BackendError,
    ConnectionLost,
    Interrupted,
    NeverArrived,
    Reattaches,
    SessionGone,
    Unreachable,
)
from agw_actors.domain.errors import Superseded
from agw_actors.domain.events import Assignment, Decision
from agw_actors.domain.limits import Limits
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import Ask, BackendEvent, End, File, Reasoning, Settled, Text, Tool
from agw_actors.store.tables import Lease
from agw_actors.usecases import agent_reports
from agw_actors.usecases.agent_reports import Claim, Result, Setback
from agw_actors.usecases.usage import report_usage

log = logging.getLogger(__name__)

_CHECK_SECONDS = 10
_REJOIN_SECONDS = 1


class _Silent(Exception):
    pass


class TurnRun:
    def __init__(
        self,
        assignment: Assignment,
        *,
        ledger: LedgerClient,
        lease: Lease,
        link: Link,
        limits: Limits,
        probe_now: Callable[[], None],
    ) -> None:
        self.link = link
        self._assignment = assignment
        self._ledger = ledger
        self._limits = limits
        self._probe_now = probe_now
        self._claim = Claim(lease, assignment.turn_id, assignment.attempt_key)
        self._attempt = Attempt(assignment.attempt_key, assignment.session_id or "")
        self._previews = Previews(ledger, link.agent.name, assignment)
        self._isolation = Isolation(ledger, assignment, self._previews.tool)
        self._work_through(link)
        self._silence: asyncio.Timeout | None = None
        self._arrived = False
        self._rejoined = False
        self._used_tools = False
        self._stopped = False
        self._until_stopped: asyncio.Timeout | None = None

    def _work_through(self, link: Link) -> None:
        """The agent's own, or one that has moved to the task's worktree."""
        self._backend = link.backend
        self._files = TurnFiles(self._ledger, link)
        self._guard = Guard(self._ledger, link, self._claim, self._assignment.snapshot)
        self._waiting = Waiting(link, self._limits.answer_seconds, self._park, self._expect_more)

    async def run(self, *, maybe_sent: bool) -> None:
        """`maybe_sent` if it was started before this process was."""
        report = await self._outcome(maybe_sent)
        completed = isinstance(report, Result) and report.end.outcome == "completed"
        await self._guard.end(saw_all=completed and not self._rejoined)
        await self._isolation.leave()
        await self._previews.published()
        if isinstance(report, Setback):
            await self._ledger.insist(agent_reports.retry_turn, self._claim, report)
            self._probe_now()
            return
        try:
            await self._ledger.insist(agent_reports.finish_turn, self._claim, report)
        except RuntimeError as error:  # A fault of AGW's own. Crashing would send the prompt again.
            failure = Result(End("failed", error=f"its answer could not be stored: {error}"), used_tools=True)
            await self._ledger.insist(agent_reports.finish_turn, self._claim, failure)
        if usage := await self.link.late_usage(self._attempt, report.end):
            await self._ledger.insist(report_usage, self._claim.turn_id, usage)

    def decide(self, decision: Decision) -> None:
        self._waiting.decide(decision)

    def stop(self) -> None:
        self._waiting.clear()
        if self._until_stopped and not self._stopped:
            self._until_stopped.reschedule(0)
        self._stopped = True

    async def _outcome(self, maybe_sent: bool) -> Result | Setback:
        silent = False
        try:
            if end := await self._unless_stopped(maybe_sent):
                await self._files.keep_linked(end.text)
                return self._result(end)
            end = End("cancelled")
        except (Unreachable, NeverArrived) as error:
            return Setback("unreachable", self.link.cause(error))
        except Interrupted:
            return Setback("interrupted")
        except SessionGone:
            return Setback("session_gone")
        except Superseded:
            raise
        except _Silent:
            end, silent = End("failed"), True
        except Exception as error:
            # Whatever a backend with tools did after the line to it broke, nobody saw.
            self._used_tools |= self.link.traits.runs_tools
            log.warning("Turn %s failed: %s", self._claim.turn_id, self.link.cause(error))
            end = End("failed", error=self.link.cause(error))
        # The backend did not end the turn itself, so it may still be at work.
        await self.link.abort(self._attempt)
        return self._result(end, silent=silent)

    async def _unless_stopped(self, maybe_sent: bool) -> End | None:
        if self._stopped:
            return None
        try:
            async with asyncio.timeout(None) as self._until_stopped:
                return await self._converse(maybe_sent)
        except TimeoutError:
            if self._stopped:
                return None
            raise
        finally:
            self._until_stopped = None

    async def _converse(self, maybe_sent: bool) -> End:
        await self._enter_worktree(maybe_sent)
        backend = self._backend
        if self.link.traits.keeps_sessions and not self._attempt.session_id:
            await self._open_session()
        elif maybe_sent:
            await self._guard.begin(self._previews.tool)
            with suppress(NeverArrived):
                return await self._rejoin()
        prompt = await self._prompt()
        await self._guard.begin(self._previews.tool)
        try:
            return await self._watch(backend.run(self._attempt, prompt))
        except ConnectionLost:
            if not isinstance(backend, Reattaches):
                raise
            return await self._rejoin()
        except SessionGone:
            if not self._assignment.session_id:
                raise BackendError("the backend does not know the session that it has just made") from None
            raise

    async def _enter_worktree(self, maybe_sent: bool) -> None:
        deadline = time.monotonic() + self._limits.offline_seconds
        while self._assignment.branch:
            try:
                self._work_through(await self._isolation.enter(self.link))
                return
            except (Unreachable, ConnectionLost) as error:
                if not maybe_sent:
                    raise Unreachable(str(error)) from None
                if time.monotonic() > deadline:  # Back in the queue, its prompt would be sent twice.
                    raise BackendError(str(error)) from None
            await asyncio.sleep(_REJOIN_SECONDS)

    async def _prompt(self) -> Prompt:
        prompt, attachments = self._assignment.prompt, self._assignment.attachments
        if unseen := self._files.unseen(attachments):
            await self._ledger.insist(
                agent_reports.report_unseen, self._claim, [each.name for each in unseen]
            )
        return await self._files.attach(prompt, attachments) if attachments else prompt

    async def _open_session(self) -> None:
        try:
            async with asyncio.timeout(self._limits.silence_seconds):
                session_id = await self._backend.open_session(self._assignment.room_name)
        except (ConnectionLost, TimeoutError) as error:
            raise Unreachable(self.link.cause(error)) from None
        await self._ledger.insist(agent_reports.bind_session, self._claim, session_id)
        self._attempt = replace(self._attempt, session_id=session_id)

    async def _rejoin(self) -> End:
        """Picks up a turn whose prompt may have arrived, waiting for the backend if it is down."""
        backend = self._backend
        if not isinstance(backend, Reattaches):
            raise Interrupted
        self._rejoined, down_since = True, None
        while True:
            self._previews.start_over()
            try:
                return await self._watch(backend.reattach(self._attempt))
            except SessionGone:
                raise Interrupted from None
            except (Unreachable, ConnectionLost) as error:
                if down_since is None or self._previews.characters:
                    down_since = time.monotonic()
                elif time.monotonic() - down_since > self._limits.offline_seconds:
                    raise BackendError(str(error)) from None
            self._probe_now()
            await asyncio.sleep(_REJOIN_SECONDS)

    async def _watch(self, events: AsyncGenerator[BackendEvent, None]) -> End:
        try:
            async with aclosing(events), asyncio.timeout(self._limits.silence_seconds) as self._silence:
                async for event in events:
                    self._arrived = True
                    if isinstance(event, End):
                        return event
                    await self._take(event)
                    self._expect_more()
                raise BackendError("the backend's stream ended before the turn did")
        except TimeoutError:
            pass
        finally:
            self._silence = None
            self._waiting.clear()
        return await self._check_silence()

    def _expect_more(self) -> None:
        """A turn that waits for a person is not silent."""
        if self._silence and not self._silence.expired():
            deadline = asyncio.get_running_loop().time() + self._limits.silence_seconds
            self._silence.reschedule(None if self._waiting else deadline)

    async def _park(self) -> None:
        await self._ledger.insist(agent_reports.report_no_answer, self._claim)

    async def _take(self, event: BackendEvent) -> None:
        match event:
            case Text(delta):
                self._previews.text(delta)
            case Reasoning(delta):
                self._previews.reasoning(delta)
            case Tool():
                self._used_tools = True
                self._previews.tool(event)
                await self._guard.note_tool()
            case File():
                await self._files.keep(event)
            case Settled(ask_id) if self._waiting.drop(ask_id):
                await self._ledger.insist(agent_reports.report_settled, self._claim, ask_id)
            case Ask():
                self._used_tools = True
                self._waiting.add(event)
                if decision := await self._guard.put(event):
                    self.decide(decision)
        if self._previews.characters > self._limits.answer_characters:
            raise BackendError(f"it wrote more than {self._limits.answer_characters:,} characters")

    async def _check_silence(self) -> End:
        """The turn may have ended without the backend saying so."""
        if isinstance(backend := self._backend, Reattaches):
            with suppress(TimeoutError, BackendError):
                patience = min(_CHECK_SECONDS, self._limits.silence_seconds)
                async with aclosing(backend.reattach(self._attempt)) as events, asyncio.timeout(patience):
                    async for event in events:
                        if isinstance(event, End):
                            return event
        raise _Silent

    def _result(self, end: End, *, silent: bool = False) -> Result:
        end = replace(end, error=self.link.cause(end.error)) if end.error else end
        return Result(
            end,
            arrived=self._arrived,
            silent=silent,
            first_token_at=self._previews.first_token_at,
            used_tools=self._used_tools,
            files=tuple(self._files.returned),
            unsent_files=tuple(self._files.not_returned),
        )
