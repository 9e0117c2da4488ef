"""Following one turn to its end."""

import asyncio
from collections.abc import AsyncGenerator
from time import monotonic

from msgspec.structs import replace

from agw_actors.backends.openclaw import outcome, wire
from agw_actors.backends.openclaw.api import MOST_MESSAGES, Api
from agw_actors.backends.openclaw.connection import Inbox
from agw_actors.backends.openclaw.preview import Preview
from agw_actors.backends.protocol import Attempt, ConnectionLost, Interrupted, NeverArrived
from agw_actors.domain.stream import BackendEvent, End, Usage

_LOOK_SECONDS = 2.0  # No event names the run that resumes a turn.
_RESUME_SECONDS = 60.0
_FILES_SECONDS = 10.0
_FILES_LOOK_SECONDS = 0.1
_SHORT_TURN_MESSAGES = 8


class Turn:
    def __init__(self, api: Api, attempt: Attempt, inbox: Inbox) -> None:
        self._api = api
        self._attempt = attempt
        self._inbox = inbox
        self._preview = Preview()
        self._run_id = attempt.key
        self._last_active = monotonic()
        self._is_plain = False

    async def usage(self) -> Usage:
        return outcome.usage((await self._read())[1] or [])

    async def rejoin(self) -> AsyncGenerator[BackendEvent, None]:
        history, replies = await self._read()
        if replies is None and self._run_id not in (history.session_info.active_run_ids or ()):
            raise NeverArrived("OpenClaw never received the prompt")
        for shown in await self._look():
            yield shown
            if isinstance(shown, End):
                return
        async for shown in self.follow():
            yield shown

    async def follow(self) -> AsyncGenerator[BackendEvent, None]:
        while True:
            for shown in await self._next():
                yield shown
                if isinstance(shown, End):
                    return

    async def _next(self) -> list[BackendEvent]:
        try:
            async with asyncio.timeout(_LOOK_SECONDS):
                event = await self._inbox.get()
        except TimeoutError:
            return await self._look()
        if event is None:
            raise ConnectionLost("the connection to OpenClaw was lost")
        if not isinstance(event, wire.Approval) and event.run_id != self._run_id:
            return []
        self._last_active = monotonic()
        self._is_plain |= outcome.ends_plainly(event)
        shown = self._preview.hear(event)
        if end := outcome.announced(event):
            shown += await self._conclude(end)
        return shown

    async def _look(self) -> list[BackendEvent]:
        history, replies = await self._read()
        session = history.session_info
        if session.has_active_run:
            self._last_active = monotonic()
            return await self._catch_up(history)
        if not self._inbox.empty():
            return []
        if replies is not None and session.status != "running":
            end = outcome.stored(session, replies)
            return [*self._preview.catch_up(end.text), *await self._conclude(end)]
        # Running, but with no run: OpenClaw has restarted, and should resume the turn soon.
        if monotonic() - self._last_active > _RESUME_SECONDS:
            await self._api.abort(self._attempt.session_id)
            raise Interrupted("OpenClaw did not resume the turn")
        return []

    async def _catch_up(self, history: wire.History) -> list[BackendEvent]:
        active = history.session_info.active_run_ids
        if active and self._run_id not in active:  # It was resumed after a restart.
            self._run_id = active[0]
        shown: list[BackendEvent] = []
        if (run := history.in_flight_run) and run.run_id == self._run_id:
            shown += self._preview.catch_up(run.text)
        for approval in await self._api.approvals(self._attempt.session_id):
            shown += self._preview.ask(approval)
        return shown

    async def _conclude(self, end: End) -> list[BackendEvent]:
        """Usage and files are only in the history, which takes long to read just after a turn."""
        if self._is_plain:
            return [end]
        deadline = monotonic() + _FILES_SECONDS
        while outcome.awaits_files(replies := (await self._read())[1] or []) and monotonic() < deadline:
            await asyncio.sleep(_FILES_LOOK_SECONDS)
        session_id = self._attempt.session_id
        files = [await self._api.download(session_id, each) for each in outcome.artifact_ids(replies)]
        return [*files, replace(end, usage=outcome.usage(replies))]

    async def _read(self) -> tuple[wire.History, list[wire.Message] | None]:
        """The session, and this turn's replies. A short read comes first, as it is usually enough."""
        for limit in (_SHORT_TURN_MESSAGES, MOST_MESSAGES):
            history = await self._api.history(self._attempt.session_id, limit)
            replies = outcome.replies_to(self._attempt.key, history)
            if replies is not None or not history.has_more:
                break
        return history, replies
