"""An agent's backend, as built from one version of its settings."""

import asyncio
import logging
import os
from collections.abc import AsyncGenerator
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from msgspec.structs import replace

from agw_actors.actors.agent.worktrees import Repository
from agw_actors.backends.protocol import (
    Attempt,
    Backend,
    BackendError,
    Discloses,
    Disclosure,
    Doubts,
    Host,
    MetersLate,
    Unreachable,
)
from agw_actors.backends.registry import backend_type, traits_of
from agw_actors.domain.errors import Invalid, Refused
from agw_actors.domain.nodes import HEAD, on_node
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import BackendEvent, End, Usage
from agw_actors.domain.team import Agent, Coverage, Status, Traits
from agw_actors.settings.environment import for_programs
from agw_actors.settings.machine import Machine
from agw_actors.settings.variables import filled_in, masked

log = logging.getLogger(__name__)

_PROBE_SECONDS = 15
_ABORT_SECONDS = 15
_LONGEST_CAUSE = 600


class Link:
    def __init__(self, agent: Agent, machine: Machine, secret_variables: frozenset[str]) -> None:
        self.agent = self._filled_in = agent
        self.secret_variables = secret_variables
        self.home = machine.home
        self._node = machine.node
        self.user_home = machine.environment.get("HOME")
        self.disclosure: Disclosure | None = None  # None until a probe has passed.
        self.workspace = machine.home.workspace(agent.name)
        host = Host(machine.home.agent(agent.name), for_programs(machine.environment, secret_variables))
        self.program_environment = host.environment
        self._given_workspace = ""
        self.backend: Backend
        try:
            self._filled_in = filled_in(agent, machine.variables)
            self.traits = traits_of(agent)
            self._settle_workspace(machine)
            self.backend = backend_type(agent.type)(self._filled_in, host)
        except (Refused, BackendError, OSError) as error:
            self.backend = _Misconfigured(agent, host, str(error))
            self.traits = self.backend.traits

    def _settle_workspace(self, machine: Machine) -> None:
        typed = self._filled_in.workspace
        if typed.startswith("~/"):
            typed = machine.environment.get("HOME", "~") + typed[1:]
        if self.traits.starts_program:
            if typed and not Path(typed).is_absolute():
                raise Invalid(f"the workspace must be an absolute path, not {typed}")
            if not typed:
                self.workspace.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._filled_in = self._filled_in.model_copy(update={"workspace": typed or str(self.workspace)})
        self._given_workspace = typed or (str(self.workspace) if self.traits.starts_program else "")
        if typed and self.reads_local_files:
            self.workspace = Path(typed)

    def moved_to(self, folder: Path, backend: Backend) -> "Link":
        """With another workspace, in which `backend` works. It has yet to be probed there."""
        moved = copy(self)
        moved.workspace, moved._given_workspace = folder, str(folder)
        moved.backend, moved.disclosure = backend, None
        return moved

    def known_as(self, folder: Path) -> str:
        """To the ledger, and to people."""
        return on_node(self._node, str(folder))

    @property
    def reads_local_files(self) -> bool:
        host = urlsplit(self._filled_in.endpoint).hostname
        return self.traits.runs_tools and host in (None, "localhost", "127.0.0.1", "::1")

    @property
    def backend_workspace(self) -> str:
        """On the backend's machine. Empty if it is not known."""
        return self._given_workspace or (self.disclosure.workspace if self.disclosure else "")

    @property
    def addresses(self) -> list[str]:
        return list(filter(None, (self._filled_in.endpoint, (self.disclosure or Disclosure()).address)))

    @property
    def coverage(self) -> Coverage | None:
        if not self.traits.runs_tools:
            return None
        folder = Path(self.backend_workspace)
        is_here = self.reads_local_files and folder.is_absolute() and os.path.isdir(folder)  # noqa: PTH112 - Never raises.
        workspace = self.known_as(folder.resolve()) if is_here else None
        return Coverage((self.disclosure or Disclosure()).asks_first, workspace)

    async def probe(self) -> Status:
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                await self.backend.probe()
                self.disclosure = await self._disclosure()
        except TimeoutError:
            return Status("offline", f"the backend did not answer within {_PROBE_SECONDS} s")
        except Exception as error:
            return Status("offline", self.cause(error))
        return Status("online", coverage=self.coverage)

    async def _disclosure(self) -> Disclosure:
        if isinstance(self.backend, Discloses):
            try:
                return await self.backend.disclose()
            except BackendError as error:
                log.warning("The backend did not say whether it asks first: %s", self.cause(error))
        return Disclosure("unknown" if "permission" in self.traits.asks else "never")

    async def test(self) -> Status:
        """A probe, and then what the backend suspects but cannot be sure enough of to go offline."""
        if self.agent.node not in ("", HEAD) and self._node is None:
            return Status(
                "offline", f"it is on node {self.agent.node}, and can be tested only while AGW runs"
            )
        status = await self.probe()
        if status.state == "online" and self.agent.isolation != "none" and self.reads_local_files:
            try:
                await asyncio.to_thread(
                    Repository, self.backend_workspace, self.home, self.program_environment
                )
            except BackendError as error:
                return replace(status, detail=self.cause(error))
        if status.state == "online" and isinstance(self.backend, Doubts):
            with suppress(BackendError, TimeoutError):
                async with asyncio.timeout(_PROBE_SECONDS):
                    return replace(status, detail=self.cause(await self.backend.doubt()))
        return status

    async def abort(self, attempt: Attempt) -> None:
        """A backend that cannot be reached for this long is not running the turn either."""
        if self.traits.keeps_sessions and not attempt.session_id:
            return
        try:
            async with asyncio.timeout(_ABORT_SECONDS):
                await self.backend.abort(attempt)
        except Exception as error:
            log.warning("The backend could not be told to stop: %s", self.cause(error))

    async def late_usage(self, attempt: Attempt, end: End) -> Usage | None:
        if isinstance(self.backend, MetersLate) and end.outcome == "completed" and end.usage == Usage():
            with suppress(BackendError, TimeoutError):
                async with asyncio.timeout(_PROBE_SECONDS):
                    return await self.backend.usage_of(attempt)
        return None

    def cause(self, error: Exception | str) -> str:
        """Short, and free of secrets."""
        if isinstance(error, Exception) and not isinstance(error, BackendError):
            error = f"{type(error).__name__}: {error}"
        return self.masked(str(error))[:_LONGEST_CAUSE]

    def masked(self, text: str) -> str:
        return masked(text, self._filled_in)


class _Misconfigured:
    """Stands in for a backend that could not be built, so that the agent is simply offline."""

    traits: ClassVar[Traits] = Traits(keeps_sessions=False)

    def __init__(self, agent: Agent, host: Host, cause: str = "") -> None:
        self._cause = cause

    async def probe(self) -> None:
        raise Unreachable(self._cause)

    async def open_session(self, title: str) -> str:
        raise Unreachable(self._cause)

    def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        raise Unreachable(self._cause)

    async def abort(self, attempt: Attempt) -> None:
        raise Unreachable(self._cause)

    async def close(self) -> None:
        pass
