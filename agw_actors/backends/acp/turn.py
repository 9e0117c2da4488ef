"""One prompt's updates and requests, as AGW's events."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, Literal
from uuid import uuid4

from acp import schema

from agw_actors.backends.acp import content
from agw_actors.backends.http import excerpt
from agw_actors.backends.protocol import BackendError
from agw_actors.backends.tool_steps import summarise
from agw_actors.domain.stream import Alive, Ask, BackendEvent, End, File, Reasoning, Text, Tool, Usage

Decision = Literal["allow_once", "reject_once", "cancelled"]
_ToolReport = schema.ToolCallStart | schema.ToolCallProgress | schema.ToolCallUpdate

_TOOL_STATES: dict[str | None, Literal["running", "completed", "failed"]] = {
    "in_progress": "running",
    "completed": "completed",
    "failed": "failed",
}


class Turn:
    """It goes on until the program answers the prompt, whether or not anybody reads its events."""

    def __init__(self, converse: Callable[["Turn"], Coroutine[Any, Any, End | BackendError]]) -> None:
        self.reported_usage: schema.Usage | None = None
        self._events: asyncio.Queue[BackendEvent | None] = asyncio.Queue()
        self._pieces: list[str] = []
        self._paragraph_ended = False
        self._gave_file = False
        self._calls: dict[str, schema.ToolCallUpdate] = {}
        self._tool_states: dict[str, str] = {}
        self._asks: dict[str, asyncio.Future[Decision]] = {}
        self._refused = False
        self._untold_reason = ""
        self._stopping = False
        self.task = asyncio.create_task(converse(self))
        self.task.add_done_callback(self._finish)

    @property
    def silent(self) -> bool:
        return not (self._pieces or self._calls or self._gave_file)

    async def next_event(self) -> BackendEvent | None:
        """None when only the end is left."""
        return await self._events.get()

    async def end(self) -> End:
        if isinstance(end := await self.task, BackendError):
            raise end
        return end

    def hear(self, update: object) -> None:
        for event in list(self._translate(update)) or [Alive()]:
            self._events.put_nowait(event)

    async def ask(self, report: schema.ToolCallUpdate, seconds: float | None) -> Decision:
        if self._stopping:
            return "cancelled"
        call = self._merge(report)
        text = f"{call.name}: {content.subject_of(call)}\n{content.details_of(call)}".rstrip()
        ask = Ask(uuid4().hex, "permission", text, seconds=seconds, operations=content.operations_of(call))
        self._asks[ask.id] = asyncio.get_running_loop().create_future()
        self._events.put_nowait(ask)
        return await self._asks[ask.id]

    def decide(self, ask_id: str, decision: Decision, reason: str = "") -> None:
        if (waiting := self._asks.get(ask_id)) and not waiting.done():
            self._refused |= decision == "reject_once"
            self._untold_reason = reason
            waiting.set_result(decision)

    def take_untold_reason(self) -> str:
        """Why it was refused, if it has not said a word since."""
        reason, self._untold_reason = self._untold_reason, ""
        return "" if self._stopping else reason

    def stop_asking(self) -> None:
        """A request that is left open blocks the session's later ones."""
        self._stopping = True
        for ask_id in self._asks:
            self.decide(ask_id, "cancelled")

    def conclude(self, stop_reason: str, usage: Usage) -> End:
        text = "".join(self._pieces)
        if stop_reason == "cancelled" or self._stopping:
            return End("cancelled", text, usage=usage)
        if stop_reason == "refusal":
            return End("failed", text, "the agent refused to go on", usage)
        if text.strip() or self._gave_file:
            return End("completed", text, usage=usage)
        # Some programs end like this when their model has failed.
        why = "it was refused a permission" if self._refused else stop_reason
        return End("failed", "", f"the agent ended its turn with no answer ({why})", usage)

    def _finish(self, _: object) -> None:
        self.stop_asking()
        self._events.put_nowait(None)

    def _translate(self, update: object) -> Iterator[BackendEvent]:
        match update:
            case schema.AgentMessageChunk(content=block):
                yield from self._say(block)
            case schema.AgentThoughtChunk(content=block):
                yield Reasoning(content.text_of(block))
            case schema.ToolCallStart() | schema.ToolCallProgress():
                self._paragraph_ended = bool(self._pieces)
                call = self._merge(update)
                state = _TOOL_STATES.get(call.status)
                if state and state != self._tool_states.get(call.tool_call_id):
                    self._tool_states[call.tool_call_id] = state
                    yield Tool(call.tool_call_id, call.name or "", state, summarise(content.subject_of(call)))

    def _say(self, block: content.Block) -> Iterator[Text | File]:
        if file := content.file_of(block):
            self._gave_file = True
            yield file
        elif text := content.text_of(block):
            self._pieces.append("\n\n" * self._paragraph_ended + text)
            self._paragraph_ended, self._untold_reason = False, ""
            yield Text(self._pieces[-1])

    def _merge(self, report: _ToolReport) -> schema.ToolCallUpdate:
        """A report holds only what changed. The first title is usually the tool's name."""
        call_id = report.tool_call_id
        name = excerpt((report.title or "").partition(":")[0], 40) or report.kind or "tool"
        call = self._calls.get(call_id) or schema.ToolCallUpdate(tool_call_id=call_id, name=name)
        changes = {field: value for field in type(call).model_fields if (value := getattr(report, field))}
        self._calls[call_id] = call.model_copy(update=changes)
        return self._calls[call_id]
