"""Moving a turn into its task's worktree."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path

from agw_actors.actors.agent.link import Link
from agw_actors.actors.agent.worktrees import Repository
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.backends.protocol import BackendError, WorksAnywhere
from agw_actors.domain.events import Assignment
from agw_actors.domain.stream import Tool
from agw_actors.domain.worktrees import Worktree
from agw_actors.usecases.worktrees import report_worktree

log = logging.getLogger(__name__)

_QUIET_SECONDS = 1  # A checkout that takes longer shows as a step.


class Isolation:
    def __init__(self, ledger: LedgerClient, assignment: Assignment, show: Callable[[Tool], None]) -> None:
        self._show = show
        self._ledger = ledger
        self._assignment = assignment
        self._entered: tuple[Repository, Path, str] | None = None

    async def enter(self, link: Link) -> Link:
        """The link through which the turn runs."""
        if not (branch := self._assignment.branch):
            return link
        if link.disclosure is None:  # After a restart. Only the backend may know its workspace.
            await link.backend.probe()
            await link.probe()
        if not (isinstance(link.backend, WorksAnywhere) and link.reads_local_files):
            raise BackendError("`isolation: worktree` needs the backend on the agent's machine; see `node`")
        repository = await asyncio.to_thread(
            Repository, link.backend_workspace, link.home, link.program_environment
        )
        worktree = await self._check_out(repository, branch)
        folder = repository.workspace_in(worktree)
        await self._report(Worktree(name := link.known_as(worktree)), counted=False)
        self._entered = repository, worktree, name
        moved = link.moved_to(folder, link.backend.in_folder(str(folder)))
        await _check_it_asks(link, moved)
        return moved

    async def leave(self) -> None:
        """Comes when the backend has stopped."""
        if self._entered:
            repository, worktree, name = self._entered
            try:
                uncommitted = await asyncio.to_thread(repository.uncommitted, worktree)
            except BackendError as error:
                log.warning("What is uncommitted could not be counted: %s", error)
            else:
                await self._report(Worktree(name, uncommitted), counted=True)

    async def _check_out(self, repository: Repository, branch: str) -> Path:
        making = asyncio.create_task(asyncio.to_thread(repository.worktree, self._assignment.room_id, branch))
        try:
            async with asyncio.timeout(_QUIET_SECONDS):
                return await asyncio.shield(making)
        except TimeoutError:
            self._show(Tool("worktree", "git worktree", "running", branch))
            worktree = await making
            self._show(Tool("worktree", "git worktree", "completed", branch))
            return worktree

    async def _report(self, worktree: Worktree, *, counted: bool) -> None:
        await self._ledger.insist(report_worktree, self._assignment.turn_id, worktree, counted=counted)


async def _check_it_asks(link: Link, moved: Link) -> None:
    """A backend reads its rules from the folder, and a worktree has only the files that are committed."""
    if (await moved.probe()).state != "online":
        await moved.backend.probe()  # Its own error tells whether the turn can wait for it.
        await moved.probe()
    asks, asks_there = (each.disclosure and each.disclosure.asks_first for each in (link, moved))
    if asks == "always" and asks_there != "always":
        raise BackendError(
            f"its backend would act without asking in {moved.workspace}; commit the settings that make it ask"
        )
