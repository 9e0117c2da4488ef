"""OpenCode's events as AGW's, with no I/O.

A part is heard of in three ways, which overlap after re-attaching: its deltas, the whole part in an
event, and the whole part as stored. Whichever comes first is shown, and nothing is shown twice.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from agw_actors.backends.opencode import wire
from agw_actors.backends.opencode.outcome import PART_SEPARATOR
from agw_actors.backends.tool_steps import summarise, telling_argument
from agw_actors.domain.stream import Alive, BackendEvent, Reasoning, Settled, Text, Tool

_TOOL_STATES: dict[str, Literal["running", "completed", "failed"]] = {
    "running": "running",
    "completed": "completed",
    "error": "failed",
}
_TELLING_ARGUMENTS = ("command", "filePath", "pattern", "url", "query", "description")


@dataclass
class _Prose:
    """A text or reasoning part."""

    kind: type[Text | Reasoning]
    shown: int = 0
    heard: int | None = None  # Where the next delta belongs. Unknown if the part's start was missed.


class Preview:
    def __init__(self, session_id: str, prompt_id: str) -> None:
        self.family = {session_id}
        self._session_id = session_id
        self._prompt_id = prompt_id
        self._start: float | None = None
        self._answers: set[str] = set()
        self._prose: dict[str, _Prose] = {}
        self._kinds_shown: set[type[Text | Reasoning]] = set()
        self._tool_states: dict[str, str] = {}
        self._asked: set[str] = set()

    @property
    def begun(self) -> bool:
        """Whether OpenCode has started to answer."""
        return bool(self._answers)

    def hear(self, events: Iterable[wire.Event]) -> list[BackendEvent]:
        shown: list[BackendEvent] = []
        progress = False
        for event in events:
            if isinstance(event, wire.SessionChanged) and event.info.parent_id in self.family:
                self.family.add(event.info.id)
            elif event.session_id in self.family:
                shown += self._hear(event)
                progress |= isinstance(event, wire.PartChanged | wire.PartGrew | wire.StatusChanged)
        return shown or ([Alive()] if progress else [])

    def catch_up(self, messages: Iterable[wire.Message]) -> list[BackendEvent]:
        """What the turn's stored messages hold that has not been shown."""
        shown: list[BackendEvent] = []
        for message in messages:
            self._note(message.info)
            for part in message.parts:
                shown += self._show_part(part)
        return shown

    def _hear(self, event: wire.Event) -> Iterator[BackendEvent]:
        match event:
            case wire.PermissionRequest() | wire.QuestionRequest() if event.id not in self._asked:
                self._asked.add(event.id)
                yield event.ask
            case wire.RequestAnswered() if event.request_id in self._asked:
                yield Settled(event.request_id)
            case wire.MessageChanged(info=info) if event.session_id == self._session_id:
                self._note(info)
            case wire.PartChanged(part=part):
                yield from self._show_part(part)
                if prose := self._prose.get(part.id):
                    prose.heard = len(part.text)
            case wire.PartGrew(delta=delta):
                if (prose := self._prose.get(event.part_id)) and prose.heard is not None:
                    yield from self._show_prose(prose, delta, at=prose.heard)
                    prose.heard += len(delta)

    def _note(self, info: wire.MessageInfo) -> None:
        # By time, not by parent: compaction repeats the prompt under another id.
        if info.id == self._prompt_id:
            self._start = info.time.created
        elif info.answers and self._start is not None and info.time.created >= self._start:
            self._answers.add(info.id)

    def _show_part(self, part: wire.Part) -> Iterator[BackendEvent]:
        if part.message_id not in self._answers:
            return
        if part.type in ("text", "reasoning"):
            prose = self._prose.setdefault(part.id, _Prose(Text if part.type == "text" else Reasoning))
            yield from self._show_prose(prose, part.text, at=0)
        elif part.state and (state := _TOOL_STATES.get(part.state.status)):
            before = self._tool_states.get(part.id)
            if before is None or before == "running" != state:
                self._tool_states[part.id] = state
                yield Tool(part.call_id, part.tool, state, _summary(part.state))

    def _show_prose(self, prose: _Prose, text: str, *, at: int) -> Iterator[BackendEvent]:
        if new := text[prose.shown - at :]:
            follows_another = not prose.shown and prose.kind in self._kinds_shown
            self._kinds_shown.add(prose.kind)
            prose.shown += len(new)
            yield prose.kind(PART_SEPARATOR * follows_another + new)


def _summary(state: wire.ToolState) -> str:
    return summarise(str(telling_argument(state.input, _TELLING_ARGUMENTS, state.title) or ""))
