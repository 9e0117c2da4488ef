"""An agent's backend, as built from one version of its settings."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from msgspec import Struct

from agw_actors.backends.protocol import Attempt, Backend, BackendError, Doubts, Host, MetersLate, Unreachable
from agw_actors.backends.registry import backend_type, traits_of
from agw_actors.domain.errors import Invalid, Refused
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import BackendEvent, End, Usage
from agw_actors.domain.team import Agent, Status, Traits
from agw_actors.settings.environment import for_programs
from agw_actors.settings.home import Home
from agw_actors.settings.variables import filled_in, masked

log = logging.getLogger(__name__)

_PROBE_SECONDS = 15
_ABORT_SECONDS = 15
_LONGEST_CAUSE = 600


class Machine(Struct, frozen=True):
    """Where an agent's actor runs."""

    home: Home
    environment: Mapping[str, str]  # The user's, as it was before Ray changed it.


class Link:
    def __init__(self, agent: Agent, machine: Machine, secret_variables: frozenset[str]) -> None:
        self.agent = self._filled_in = agent
        self.secret_variables = secret_variables
        self.home = machine.home
        self.workspace = machine.home.workspace(agent.name)
        host = Host(machine.home.agent(agent.name), for_programs(machine.environment, secret_variables))
        self.backend: Backend
        try:
            self._filled_in = filled_in(agent)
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
        if typed and self.reads_local_files:
            self.workspace = Path(typed)

    @property
    def reads_local_files(self) -> bool:
        host = urlsplit(self._filled_in.endpoint).hostname
        return self.traits.runs_tools and host in (None, "localhost", "127.0.0.1", "::1")

    async def probe(self) -> Status:
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                await self.backend.probe()
        except TimeoutError:
            return Status("offline", f"the backend did not answer within {_PROBE_SECONDS} s")
        except Exception as error:
            return Status("offline", self.cause(error))
        return Status("online")

    async def test(self) -> Status:
        """A probe, and then what the backend suspects but cannot be sure enough of to go offline."""
        status = await self.probe()
        if status.state == "online" and isinstance(self.backend, Doubts):
            with suppress(BackendError, TimeoutError):
                return Status(
                    "online", self.cause(await asyncio.wait_for(self.backend.doubt(), _PROBE_SECONDS))
                )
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
                return await asyncio.wait_for(self.backend.usage_of(attempt), _PROBE_SECONDS)
        return None

    def cause(self, error: Exception | str) -> str:
        """Short, and free of secrets."""
        if isinstance(error, Exception) and not isinstance(error, BackendError):
            error = f"{type(error).__name__}: {error}"
        return masked(str(error), self._filled_in)[:_LONGEST_CAUSE]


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
