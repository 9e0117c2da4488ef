"""Direct mode: the admin talks to one agent's own sessions. Nothing of it is stored."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.actors.agent.link import Link
from agw_actors.actors.feed import Feed
from agw_actors.backends.protocol import Asks, Attempt, BackendError, Session, SessionGone, ShowsSessions
from agw_actors.domain.errors import Conflict, Invalid, NotFound, Unavailable
from agw_actors.domain.events import Missed
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Alive, Ask, BackendEvent, End, File, Settled
from agw_actors.domain.team import Status

_TOPIC = "console"
_CALL_SECONDS = 30


class ConsoleEvent(Struct, frozen=True):
    session_id: str
    event: BackendEvent


class Console:
    def __init__(self, link: Callable[[], Link]) -> None:
        self._link = link
        self._feed: Feed[ConsoleEvent] = Feed()
        self._made: dict[str, Session] = {}  # For a backend that cannot list its sessions.
        self._running: dict[str, tuple[Link, asyncio.Task[None]]] = {}
        self._asks: dict[str, ConsoleEvent] = {}

    async def test(self) -> Status:
        return await self._link().test()

    async def sessions(self) -> list[Session]:
        async with self._backend() as backend:
            return (
                await backend.sessions() if isinstance(backend, ShowsSessions) else list(self._made.values())
            )

    async def create(self, title: str) -> Session:
        async with self._backend():
            session = Session(await self._link().backend.open_session(title), title)
        return self._made.setdefault(session.id, session)

    async def history(self, session_id: str) -> list[Utterance]:
        async with self._backend() as backend:
            if not isinstance(backend, ShowsSessions):
                raise Invalid("This agent's backend does not show its sessions' messages.")
            return await backend.history(session_id)

    async def delete(self, session_id: str) -> None:
        await self.abort(session_id)
        async with self._backend() as backend:
            if isinstance(backend, ShowsSessions):
                await backend.delete_session(session_id)
        self._made.pop(session_id, None)

    async def prompt(self, session_id: str, text: str) -> None:
        """Returns at once. The answer comes as events."""
        async with self._backend():
            if session_id in self._running:
                raise Conflict("That session is still answering.")
            link = self._link()
            self._running[session_id] = (link, asyncio.create_task(self._run(link, session_id, text)))

    async def abort(self, session_id: str) -> None:
        if session_id in self._running:
            _, running = self._running[session_id]
            await asyncio.sleep(0)  # One that is cancelled before its first step would never tidy up.
            if not running.cancelling():  # A second cancel would cut its tidying short.
                running.cancel()
            await asyncio.wait([running])

    async def reply(self, ask_id: str, answer: str | None) -> None:
        """No answer rejects it."""
        asked = self._asks.get(ask_id)
        async with self._backend() as backend:
            if asked is None or not isinstance(ask := asked.event, Ask) or not isinstance(backend, Asks):
                raise NotFound("That question is not open.")
            if ask.kind == "permission" and answer not in (None, "approve", "deny"):
                raise Invalid("A request for permission is answered with approve or deny.")
            if answer is None or (ask.kind == "permission" and answer == "deny"):
                await backend.refuse(ask, "The user said no.")
            else:
                await backend.grant(ask, answer)
            self._asks.pop(ask_id, None)

    async def poll(self, follower: str) -> list[ConsoleEvent]:
        """A new follower first gets the questions that are open."""
        events = await self._feed.poll(_TOPIC, follower)
        return (
            list(self._asks.values())
            if Missed() in events
            else [e for e in events if isinstance(e, ConsoleEvent)]
        )

    async def close(self, only: Link | None = None) -> None:
        sessions = [session_id for session_id, (link, _) in self._running.items() if only in (None, link)]
        await asyncio.gather(*map(self.abort, sessions))

    async def _run(self, link: Link, session_id: str, text: str) -> None:
        attempt, end = Attempt(uuid.uuid4().hex, session_id), None
        try:
            async with aclosing(
                link.backend.run(attempt, Prompt(briefing="", briefed=True, text=text))
            ) as events:
                async for event in events:
                    if isinstance(event, End):
                        usage = await link.late_usage(attempt, event) or event.usage
                        end = End(event.outcome, event.text, link.cause(event.error), usage)
                    elif isinstance(event, Settled):
                        self._asks.pop(event.ask_id, None)
                    elif not isinstance(event, Alive | File):
                        self._publish(session_id, event)
        except Exception as error:
            end = End("failed", error=link.cause(error))
        finally:
            if end is None:
                await link.abort(attempt)
            del self._running[session_id]
            self._asks = {key: asked for key, asked in self._asks.items() if asked.session_id != session_id}
            self._publish(session_id, end or End("cancelled"))

    def _publish(self, session_id: str, event: BackendEvent) -> None:
        if isinstance(event, Ask):
            event = replace(event, operations=())
            self._asks[event.id] = ConsoleEvent(session_id, event)
        self._feed.publish([(_TOPIC, ConsoleEvent(session_id, event))])

    @asynccontextmanager
    async def _backend(self) -> AsyncIterator[object]:
        link = self._link()
        if not link.traits.keeps_sessions:
            raise Invalid("This agent's backend keeps no sessions of its own, so it has no console.")
        try:
            async with asyncio.timeout(_CALL_SECONDS):
                yield link.backend
        except SessionGone:
            raise NotFound("There is no such session.") from None
        except (BackendError, TimeoutError) as error:
            raise Unavailable(f"The backend failed: {link.cause(error)}") from None
