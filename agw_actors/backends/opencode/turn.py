"""Following one turn to its end, or stopping it.

No event says that a turn is over. A session reads idle before its turn starts, and a turn that fails
goes idle twice, first before its message is complete. So an event only prompts a look at what is
stored: the turn is over when it had begun, the session is idle, and its last message concludes it.
Only a plain answer that was heard from start to end needs no look.
"""

import asyncio
import posixpath
from collections.abc import AsyncGenerator, Sequence
from time import monotonic

from agw_actors.backends.opencode import outcome, wire
from agw_actors.backends.opencode.api import Api
from agw_actors.backends.opencode.events import Subscription
from agw_actors.backends.opencode.preview import Preview
from agw_actors.backends.protocol import Attempt, BackendError, Interrupted, NeverArrived
from agw_actors.domain.stream import BackendEvent, End

SETTLE_SECONDS = 3.0  # A session that stays idle this long is not about to do anything.
_START_SECONDS = 60.0  # Unless it has just accepted a prompt, and may be loading its provider.
_STOP_SECONDS = 20.0
_BUSY_LOOK_SECONDS = 5.0  # A safety net, in case the idle event never comes.
_IDLE_LOOK_SECONDS = 0.1
_MAX_FUTILE_STEPS = 5


class Turn:
    def __init__(self, api: Api, attempt: Attempt) -> None:
        self.prompt_id = f"msg_{attempt.key}"
        self._api = api
        self._session_id = attempt.session_id
        self._preview = Preview(self._session_id, self.prompt_id)
        self._plain_answer = outcome.PlainAnswer(self.prompt_id)
        self._just_sent = True
        self._failure: wire.Failure | None = None
        self._futile_steps: set[str] = set()
        self._idle_since: float | None = None
        self._next_look = monotonic() + _BUSY_LOOK_SECONDS

    async def catch_up(self) -> list[BackendEvent]:
        """What happened before the subscription, and the asks that are still open."""
        self._just_sent, self._next_look = False, 0
        self._preview.family |= await self._api.family(self._session_id)
        shown = self._preview.catch_up(await self._messages())
        if self._session_id in await self._api.busy_sessions():
            shown += await self._hear(await self._api.open_requests(self._preview.family))
        return shown

    async def follow(self, subscription: Subscription) -> AsyncGenerator[BackendEvent, None]:
        while True:
            events = await subscription.events(timeout=self._next_look - monotonic())
            for shown in await self._hear(events):
                yield shown
            for event in events:
                if event.session_id == self._session_id:
                    self._note(event)
                if event.session_id in self._preview.family:
                    await self._stop_if_futile(event)
            if self._just_sent and (end := self._plain_answer.end):
                yield end
                return
            if monotonic() >= self._next_look:
                for shown in await self._look():
                    yield shown
                    if isinstance(shown, End):
                        return

    async def wait_for_start(self) -> None:
        """An abort is lost if it comes between the prompt and the session turning busy."""
        deadline = monotonic() + SETTLE_SECONDS
        while monotonic() < deadline:
            self._preview.catch_up(await self._messages())
            if self._preview.begun:
                return
            if self._session_id in await self._api.busy_sessions():
                return
            await asyncio.sleep(_IDLE_LOOK_SECONDS)

    async def _hear(self, events: Sequence[wire.Event]) -> list[BackendEvent]:
        for event in events:
            # Its paths start at the worktree, which need not be the workspace.
            if isinstance(event, wire.PermissionRequest) and event.permission == "read":
                top = await self._api.worktree()
                event.patterns = [posixpath.normpath(posixpath.join(top, path)) for path in event.patterns]
        return self._preview.hear(events)

    def _note(self, event: wire.Event) -> None:
        self._plain_answer.hear(event)
        match event:
            case wire.StatusChanged(status=wire.Status(type="idle")):
                self._next_look = 0
            case wire.Failed(error=wire.Failure(aborted=False) as failure):
                # The first says it best; a stack trace may follow. An overflow is mended by compacting.
                if failure.name != "ContextOverflowError":
                    self._failure = self._failure or failure
                self._next_look = 0

    async def _stop_if_futile(self, event: wire.Event) -> None:
        """When a model's answer has no proper end, OpenCode asks it again at once, and for ever."""
        match event:
            case wire.PartChanged(part=wire.Part(type="tool")):
                self._futile_steps.clear()
            case wire.MessageChanged(info=wire.MessageInfo(finish="unknown") as step):
                self._futile_steps.add(step.id)
        if len(self._futile_steps) >= _MAX_FUTILE_STEPS:
            await stop_session(self._api, self._session_id)
            raise BackendError(f"OpenCode's model gave {_MAX_FUTILE_STEPS} broken answers in a row")

    async def _look(self) -> list[BackendEvent]:
        had_begun = self._preview.begun  # Before the status is read, or idle could mean "not yet".
        if self._session_id in await self._api.busy_sessions():
            self._idle_since, self._next_look = None, monotonic() + _BUSY_LOOK_SECONDS
            return []
        messages = await self._messages()
        shown = self._preview.catch_up(messages)
        if had_begun and outcome.is_concluded(messages):
            return [*shown, outcome.conclude(messages, await self._delegated(messages))]
        if self._idle_since is None or had_begun != self._preview.begun:
            self._idle_since = monotonic()
        starting = self._just_sent and not (had_begun or self._failure)
        if monotonic() - self._idle_since > (_START_SECONDS if starting else SETTLE_SECONDS):
            raise self._why_unfinished(stored=bool(messages))
        self._next_look = monotonic() + _IDLE_LOOK_SECONDS
        return shown

    def _why_unfinished(self, *, stored: bool) -> BackendError:
        if self._failure:
            return BackendError(f"OpenCode could not run the turn: {self._failure.reason}")
        if stored or self._preview.begun:
            return Interrupted("OpenCode dropped the turn before its end")
        if self._just_sent:
            return BackendError("OpenCode accepted the prompt, but never started on it")
        return NeverArrived("OpenCode never received the prompt")

    async def _messages(self) -> list[wire.Message]:
        return await self._api.turn_messages(self._session_id, self.prompt_id)

    async def _delegated(self, messages: list[wire.Message]) -> list[wire.Message]:
        """The messages that sub-agents wrote for this turn, at any depth."""
        start = messages[0].info.time.created
        delegated: list[wire.Message] = []
        read = {self._session_id}
        while unread := outcome.sub_agent_sessions([*messages, *delegated]) - read:
            for session_id in unread:
                delegated += await self._api.messages_since(session_id, start)
            read |= unread
        return delegated


async def stop_session(api: Api, session_id: str) -> None:
    """Leaves the session and its sub-agents idle, with no request open."""
    deadline = monotonic() + _STOP_SECONDS
    await api.abort(session_id)
    family = await api.family(session_id)
    while busy := family & await api.busy_sessions():
        if monotonic() > deadline:
            raise BackendError(f"OpenCode did not stop the turn within {_STOP_SECONDS:.0f} s")
        for member in busy:
            await api.abort(member)
        await asyncio.sleep(_IDLE_LOOK_SECONDS)
    # An abort leaves them open, and allowing one later would still act.
    for request in await api.open_requests(family):
        await api.reject(request.ask, "The turn was cancelled.")
