"""An agent without Ray: follows its feed, runs its turns and probes its backend."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from agw_actors.actors.agent.console import Console
from agw_actors.actors.agent.guard import Guard
from agw_actors.actors.agent.link import Link
from agw_actors.actors.agent.turn import TurnRun
from agw_actors.actors.agent.vault import vault_of
from agw_actors.actors.lease import LEASE_SECONDS, Term, acquire
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.backends.protocol import Attempt
from agw_actors.domain.changes import Restore
from agw_actors.domain.errors import Superseded, Unavailable
from agw_actors.domain.events import (
    AgentConfigured,
    Assignment,
    Decision,
    Event,
    Missed,
    StopTurn,
    agent_topic,
)
from agw_actors.domain.limits import Limits
from agw_actors.domain.stream import End
from agw_actors.settings.machine import Machine
from agw_actors.store.tables import Lease
from agw_actors.usecases import agent_reports
from agw_actors.usecases.agent_reports import Claim, Result
from agw_actors.usecases.restores import report_restored

log = logging.getLogger(__name__)

_OFFLINE_PROBE_SECONDS = 2
_LEAST_PROBE_SECONDS = 0.25
_REMEMBERED_ATTEMPTS = 1_024


class AgentService:
    _tasks: asyncio.TaskGroup
    _lease: Lease
    _link: Link
    _limits: Limits

    def __init__(
        self, name: str, ledger: LedgerClient, machine: Machine, show_state: Callable[[str], None]
    ) -> None:
        self._topic = agent_topic(name)
        self._ledger = ledger
        self._machine = machine
        self._show_state = show_state
        self.console = Console(self._current_link)
        self._state = "starting"
        self._resumed = False
        self._runs: dict[str, tuple[TurnRun, asyncio.Task[None]]] = {}  # By attempt.
        self._ended: deque[str] = deque(maxlen=_REMEMBERED_ATTEMPTS)
        self._restoring: deque[Restore] = deque(maxlen=_REMEMBERED_ATTEMPTS)
        self._probe_due = asyncio.Event()

    async def serve(self) -> None:
        """Runs until another actor has taken the lease, or may have."""
        self._lease = await acquire(self._ledger, self._topic, self._machine.holder)
        try:
            async with asyncio.TaskGroup() as self._tasks:
                await self._follow_ledger()
        finally:
            if self._resumed:
                await self._link.backend.close()

    async def retire(self) -> None:
        """Stops every turn, at the backend too, and ends its programs."""
        runs = list(self._runs.values())
        for run, _ in runs:
            run.stop()
        await asyncio.gather(*(task for _, task in runs), return_exceptions=True)
        await self.console.close()
        if self._resumed:
            await self._link.backend.close()

    async def _follow_ledger(self) -> None:
        """The head cannot be cut off from its own ledger, so there a silent one costs no turn."""
        term = Term()
        try:
            async with asyncio.timeout(None) as lease:
                async for events in self._ledger.follow(self._topic):
                    if self._machine.node:
                        lease.reschedule(term.renew())
                    for event in events:
                        await self._handle(event)
        except TimeoutError:
            raise Superseded(
                f"The ledger has not answered for {LEASE_SECONDS} s. Stopping all work."
            ) from None

    def _current_link(self) -> Link:
        if not self._resumed:
            raise Unavailable("The agent is still starting.")
        return self._link

    async def _handle(self, event: Event) -> None:
        match event:
            case Missed():
                await self._resume()
            # With another node, this actor is about to be retired.
            case AgentConfigured() if event.agent.node == self._link.agent.node:
                self._configure(event)
            case Assignment():
                self._begin(event, maybe_sent=False)
            case StopTurn():
                self._stop(event)
            case Decision() if event.attempt_key in self._runs:
                self._runs[event.attempt_key][0].decide(event)
            case Restore() if event not in self._restoring:
                self._restoring.append(event)
                self._tasks.create_task(self._restore(event))

    async def _resume(self) -> None:
        work = await self._ledger.insist(agent_reports.resume_agent, self._lease)
        self._configure(work.configured)
        for assignment in work.assignments:
            self._begin(assignment, maybe_sent=not self._resumed)
        orders: list[Event] = [*work.stops, *work.decisions, *work.restores]
        for event in orders:
            await self._handle(event)
        if not self._resumed:
            self._resumed = True
            self._tasks.create_task(self._keep_probing())

    def _configure(self, configured: AgentConfigured) -> None:
        if not self._resumed or self._is_outdated(configured):
            if self._resumed:
                self._tasks.create_task(self._close_when_idle(self._link))
            self._link = Link(configured.agent, self._machine, configured.secret_variables)
        self._limits = configured.limits
        self._probe_due.set()

    def _is_outdated(self, configured: AgentConfigured) -> bool:
        has_new_secret = (
            self._link.traits.starts_program and configured.secret_variables - self._link.secret_variables
        )
        return configured.agent.connection != self._link.agent.connection or bool(has_new_secret)

    async def _close_when_idle(self, link: Link) -> None:
        """Turns end on the backend that they began on."""
        if busy := [task for run, task in self._runs.values() if run.link is link]:
            await asyncio.wait(busy)
        await self.console.close(link)
        await link.backend.close()

    def _begin(self, assignment: Assignment, *, maybe_sent: bool) -> None:
        key = assignment.attempt_key
        if key in self._runs or key in self._ended:
            return
        run = TurnRun(
            assignment,
            ledger=self._ledger,
            lease=self._lease,
            link=self._link,
            limits=self._limits,
            probe_now=self._probe_due.set,
        )
        self._runs[key] = (run, self._tasks.create_task(self._run(run, assignment, maybe_sent)))
        self._show()

    async def _run(self, run: TurnRun, assignment: Assignment, maybe_sent: bool) -> None:
        try:
            # Losing the lease must not cut other turns' aborts short. The next probe ends the actor.
            with suppress(Superseded):
                await run.run(maybe_sent=maybe_sent)
        finally:
            del self._runs[assignment.attempt_key]
            self._ended.append(assignment.attempt_key)
            self._show()

    def _stop(self, stop: StopTurn) -> None:
        if stop.attempt_key in self._runs:
            self._runs[stop.attempt_key][0].stop()
        elif stop.attempt_key not in self._ended:
            self._ended.append(stop.attempt_key)
            self._tasks.create_task(self._stop_inherited(stop))

    async def _stop_inherited(self, stop: StopTurn) -> None:
        await self._link.abort(Attempt(stop.attempt_key, stop.session_id or ""))
        claim = Claim(self._lease, stop.turn_id, stop.attempt_key)
        await Guard(self._ledger, self._link, claim, stop.snapshot).end(saw_all=False)
        await self._ledger.insist(agent_reports.finish_turn, claim, Result(End("cancelled")))

    async def _restore(self, restore: Restore) -> None:
        span = restore.spans[0]
        restored = await vault_of(self._machine.home, restore.workspace).revert(span)
        await self._ledger.insist(report_restored, self._lease, restore.id, span, restored)

    async def _keep_probing(self) -> None:
        while True:
            self._probe_due.clear()
            link = self._link
            status = await link.probe()
            if link is self._link:  # Or the settings have changed meanwhile, and it says nothing of them.
                await self._ledger.insist(agent_reports.report_backend, self._lease, status)
            if status.state != self._state:
                log.info("%s is %s. %s", self._topic, status.state, status.detail)
                self._state = status.state
                self._show()
            seconds = self._limits.heartbeat_seconds
            # The pause keeps a backend that passes probes but refuses turns from being asked in a tight loop.
            await asyncio.sleep(_LEAST_PROBE_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(
                    seconds if status.state == "online" else min(seconds, _OFFLINE_PROBE_SECONDS)
                ):
                    await self._probe_due.wait()

    def _show(self) -> None:
        self._show_state(f"{self._state}, {'working' if self._runs else 'idle'}")
