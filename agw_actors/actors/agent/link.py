"""An agent's backend, as built from one version of its settings."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from typing import ClassVar

from agw_actors.backends.protocol import Attempt, Backend, BackendError, Host, Unreachable
from agw_actors.backends.registry import backend_type
from agw_actors.domain.errors import Refused
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import BackendEvent
from agw_actors.domain.team import Agent, Status, Traits
from agw_actors.settings.variables import filled_in, masked

log = logging.getLogger(__name__)

_PROBE_SECONDS = 15
_ABORT_SECONDS = 15
_LONGEST_CAUSE = 600


class Link:
    def __init__(self, agent: Agent, host: Host) -> None:
        self.agent = self._filled_in = agent
        self.backend: Backend
        try:
            self._filled_in = filled_in(agent)
            self.backend = backend_type(agent.type)(self._filled_in, host)
        except (Refused, BackendError) as error:
            self.backend = _Misconfigured(agent, host, str(error))

    async def probe(self) -> Status:
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                await self.backend.probe()
        except TimeoutError:
            return Status("offline", f"the backend did not answer within {_PROBE_SECONDS} s")
        except Exception as error:
            return Status("offline", self.cause(error))
        return Status("online")

    async def abort(self, attempt: Attempt) -> None:
        """A backend that cannot be reached for this long is not running the turn either."""
        if self.backend.traits.keeps_sessions and not attempt.session_id:
            return
        try:
            async with asyncio.timeout(_ABORT_SECONDS):
                await self.backend.abort(attempt)
        except Exception as error:
            log.warning("The backend could not be told to stop: %s", self.cause(error))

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
