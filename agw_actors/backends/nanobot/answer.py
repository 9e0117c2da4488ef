"""A turn's frames, live or stored, as AGW's events, with no I/O."""

from collections.abc import Iterator, Sequence

from agw_actors.backends.http import excerpt
from agw_actors.backends.nanobot import wire
from agw_actors.backends.tool_steps import summarise, telling_argument
from agw_actors.domain.prompts import Utterance
from agw_actors.domain.stream import BackendEvent, End, Reasoning, Text, Tool, Usage

_SEPARATOR = "\n\n"
_TELLING_ARGUMENTS = ("command", "path", "query", "url", "pattern")


class Answer:
    """nanobot streams each model call by itself, and sends some replies whole."""

    def __init__(self) -> None:
        self._text = ""
        self._streaming = ""
        self._gap = ""
        self._reasoning_streamed = False

    @property
    def text(self) -> str:
        return self._text + (self._streaming and self._gap + self._streaming)

    def hear(self, frame: wire.Frame) -> Iterator[BackendEvent]:
        text = frame.text or ""
        if frame.event == "delta" and text:
            yield Text(text if self._streaming else self._gap + text)
            self._streaming += text
        elif frame.is_reply and (whole := text or self._streaming):
            if not self._streaming:
                yield Text(self._gap + whole)
            self._text += self._gap + whole
            self._streaming, self._gap = "", "" if frame.merge_next else _SEPARATOR
        elif frame.event in ("reasoning_delta", "reasoning_end"):
            is_delta = frame.event == "reasoning_delta"
            if text and (is_delta or not self._reasoning_streamed):
                yield Reasoning(text)
            self._reasoning_streamed = is_delta
        yield from map(_tool, frame.tool_events)

    def conclude(self, end: wire.Frame, failure: str) -> End:
        usage = _usage(end.usage)
        if end.outcome == "cancelled":
            return End("cancelled", self.text, usage=usage)
        if end.outcome not in (None, "completed"):
            cause = failure or end.failure_message or "nanobot gave no reason"
            return End("failed", self.text, excerpt(cause), usage)
        return End("completed", self.text, usage=usage)


def utterances(thread: Sequence[wire.Frame]) -> list[Utterance]:
    asked = {frame.turn_id for frame in thread if frame.event == "user_message"}  # Not `/stop`.
    return [
        Utterance("assistant" if frame.is_reply else "user", frame.text)
        for frame in thread
        if frame.text and frame.turn_id in asked and (frame.is_reply or frame.event == "user_message")
    ]


def _tool(step: wire.ToolEvent) -> Tool:
    summary = summarise(str(telling_argument(step.arguments, _TELLING_ARGUMENTS)))
    if step.phase == "error":
        return Tool(step.call_id, step.name, "failed", summary)
    return Tool(step.call_id, step.name, "completed" if step.phase == "end" else "running", summary)


def _usage(tokens: wire.Tokens | None) -> Usage:
    if tokens is None or tokens.estimated_tokens:  # It guesses when the model reports nothing.
        return Usage()
    return Usage(input_tokens=tokens.prompt_tokens or None, output_tokens=tokens.completion_tokens or None)
