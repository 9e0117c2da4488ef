"""What the core asks of a backend. An adapter speaks its program's protocol and nothing else:
queueing, time-outs, retries and what the room is told are the core's."""

from collections.abc import AsyncGenerator, Mapping
from pathlib import Path
from typing import ClassVar, Protocol, runtime_checkable

from msgspec import Struct

from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Ask, BackendEvent, Usage
from agw_actors.domain.team import Agent, AsksFirst, Traits


class BackendError(Exception):
    """The turn fails, with this message as its cause."""


class Unreachable(BackendError):
    """The backend is down, and this call certainly did not reach it. The turn goes back in the queue."""


class ConnectionLost(BackendError):
    """The prompt may have arrived, and the turn may still be running. The core re-attaches if it can."""


class SessionGone(BackendError):
    """The backend does not know the session. The core makes another, with the room's history."""


class NeverArrived(BackendError):
    """Re-attaching found no trace of the prompt, so sending it is safe."""


class Interrupted(BackendError):
    """The prompt arrived, but the backend dropped the turn half-way, as when it was restarted."""


class Attempt(Struct, frozen=True):
    """One try at one turn."""

    key: str  # 32 hex digits, unique everywhere and stored before the backend sees it.
    session_id: str  # Empty for a backend that keeps no sessions.


class Host(Struct, frozen=True):
    """What an adapter may use of the machine that it runs on."""

    folder: Path  # Private to this agent, and kept across restarts. It may not exist yet.
    environment: Mapping[str, str]  # For programs that it starts: the user's, less AGW's own and its secrets.


class Session(Struct, frozen=True):
    id: str
    title: str = ""
    updated_at: float | None = None


class Disclosure(Struct, frozen=True):
    asks_first: AsksFirst = "unknown"
    workspace: str = ""  # Where it works, on its own machine.
    address: str = ""  # Of a program that the adapter has started.


class Backend(Protocol):
    """Different sessions are used at the same time, but each has one turn at a time."""

    traits: ClassVar[Traits]

    def __init__(self, agent: Agent, host: Host) -> None:
        """Does no I/O. The agent's secrets and `${VARIABLES}` are filled in."""

    async def probe(self) -> None:
        """Raises `BackendError` if a turn could not run now. Calls no model."""

    async def open_session(self, title: str) -> str:
        """Makes a session, whose id the core stores. Called only if the backend keeps sessions."""

    def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        """Sends the prompt, and yields what happens, `End` last. The core may close it at any point."""

    async def abort(self, attempt: Attempt) -> None:
        """Stops the attempt and leaves its session ready for another.

        Called after `run` was closed, perhaps by another process, perhaps with nothing to stop.
        """

    async def close(self) -> None:
        """Drops the connections and ends its programs. Turns that can outlive that are left running."""


@runtime_checkable
class Reattaches(Protocol):
    def reattach(self, attempt: Attempt) -> AsyncGenerator[BackendEvent, None]:
        """Like `run` for a prompt that may have been sent already. Its text starts from the beginning."""


@runtime_checkable
class Asks(Protocol):
    """The core reads on while an ask waits. One that is no longer open is left alone."""

    async def grant(self, ask: Ask, answer: str) -> None:
        """Gives a question its answer, or a permission for this once."""

    async def refuse(self, ask: Ask, reason: str) -> None: ...


@runtime_checkable
class Discloses(Protocol):
    async def disclose(self) -> Disclosure:
        """What Guardian needs to know. Called after each probe that passes."""


@runtime_checkable
class ShowsSessions(Protocol):
    """For the console. An unknown session raises `SessionGone`."""

    async def sessions(self) -> list[Session]: ...

    async def history(self, session_id: str) -> list[Utterance]: ...

    async def delete_session(self, session_id: str) -> None: ...


@runtime_checkable
class WorksAnywhere(Protocol):
    """For a type with the trait `works_anywhere`."""

    def in_folder(self, folder: str) -> Backend:
        """The same program, for sessions whose workspace is that folder. It is closed with this one."""


@runtime_checkable
class MetersLate(Protocol):
    async def usage_of(self, attempt: Attempt) -> Usage:
        """Asked once the answer is stored, if its `End` had none. The session's next turn may have begun."""


@runtime_checkable
class Doubts(Protocol):
    async def doubt(self) -> str:
        """For `agw doctor`: what looks wrong although the probe passes, if anything."""


@runtime_checkable
class Varies(Protocol):
    """For a type whose traits depend on the agent's settings."""

    @classmethod
    def traits_for(cls, agent: Agent) -> Traits: ...


@runtime_checkable
class ListsSettings(Protocol):
    """Without this, the page's form for the type shows every setting of a connection."""

    settings: ClassVar[dict[str, str]]  # Those that it uses, in the form's order, each with an example.
