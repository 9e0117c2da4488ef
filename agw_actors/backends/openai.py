"""Any OpenAI-compatible chat completions API. Each turn carries the history, unless the server keeps it."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any, ClassVar
from uuid import uuid4

import httpx
from msgspec import Struct
from msgspec.structs import replace

from agw_actors.backends import inline
from agw_actors.backends.http import Server, StatusError, check_size, decode, excerpt, read_body, unexpected
from agw_actors.backends.protocol import Attempt, BackendError, ConnectionLost, Host
from agw_actors.backends.sse import NamedData, is_event_stream, read_events
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import BackendEvent, End, File, Reasoning, Text, Usage
from agw_actors.domain.team import Agent, Traits

_LISTS_NO_MODELS = (httpx.codes.NOT_FOUND, httpx.codes.METHOD_NOT_ALLOWED, httpx.codes.NOT_IMPLEMENTED)
_DRAIN_SECONDS = 0.5
_FAILURE_MARKS = ("Error:", "Error calling LLM:")  # How nanobot answers when its model failed.


class _Model(Struct):
    id: str


class _Models(Struct):
    data: list[_Model]


class OpenAIBackend:
    settings: ClassVar[dict[str, str]] = {
        "endpoint": "http://127.0.0.1:11434/v1",
        "api_key": "",
        "model": "qwen3",
        "session_field": "",
        "session_header": "",
    }
    traits: ClassVar[Traits] = Traits(
        keeps_sessions=False, needs=("endpoint",), takes=inline.TAKES, gives=("text", "reasoning", "usage")
    )

    @classmethod
    def traits_for(cls, agent: Agent) -> Traits:
        """A server that keeps sessions is an agent, not a bare model."""
        if agent.session_field or agent.session_header:
            return replace(cls.traits, keeps_sessions=True, runs_tools=True)
        return cls.traits

    def __init__(self, agent: Agent, host: Host) -> None:
        self._server = Server(agent.endpoint, authorization=agent.api_key and f"Bearer {agent.api_key}")
        self._session_field, self._session_header = agent.session_field, agent.session_header
        self._keeps_sessions = self.traits_for(agent).keeps_sessions
        self._options: dict[str, Any] = {"stream": True, "stream_options": {"include_usage": True}}
        if agent.model:
            self._options["model"] = agent.model

    async def probe(self) -> None:
        try:
            async with self._server.request("GET", "/models") as response:
                await read_body(response)
        except StatusError as error:
            if error.status not in _LISTS_NO_MODELS:
                raise

    async def doubt(self) -> str:
        """Servers answer to names that they do not list, such as `qwen3` for `qwen3:latest`."""
        async with self._server.request("GET", "/models") as response:
            listed = [model.id for model in decode(await read_body(response), _Models).data]
        wanted = self._options.get("model")
        if wanted and listed and not any(wanted in (name, name.partition(":")[0]) for name in listed):
            return f"the server does not list the model {wanted}; it has {excerpt(', '.join(listed))}"
        return ""

    async def open_session(self, title: str) -> str:
        return uuid4().hex

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        body = {**self._options, "messages": self._messages(prompt)}
        if self._session_field:
            body[self._session_field] = attempt.session_id
        headers = {self._session_header: attempt.session_id} if self._session_header else None
        request = self._server.request("POST", "/chat/completions", body, headers=headers, patience=None)
        answer = _Answer()
        try:
            async with request as response:
                if not is_event_stream(response):
                    for event in answer.take_whole(await read_body(response)):
                        yield event
                else:
                    async with aclosing(read_events(response)) as reads:
                        async for events in reads:
                            for event in answer.take(events):
                                yield event
                            if answer.done:
                                await _drain(reads)
                                break
        except ConnectionLost:
            if not answer.finish_reason:  # After it, only the usage can be missing.
                raise
        end = answer.end()
        if self._keeps_sessions and end.text.startswith(_FAILURE_MARKS):
            end = End("failed", "", f"the model failed: {excerpt(end.text)}", end.usage)
        yield end

    async def abort(self, attempt: Attempt) -> None:
        """Closing `run` hung up, which is the only way to stop a completion."""

    async def close(self) -> None:
        await self._server.close()

    def _messages(self, prompt: Prompt) -> list[dict[str, Any]]:
        if self._keeps_sessions:
            return [_user_message(prompt.text_with_briefing, prompt.files)]
        briefing = [{"role": "system", "content": prompt.briefing}] if prompt.briefing else []
        history = [{"role": said.role, "content": said.text} for said in prompt.history]
        return [*briefing, *history, _user_message(prompt.text, prompt.files)]


def _user_message(text: str, files: tuple[File, ...]) -> dict[str, Any]:
    text = inline.with_text_files(text, files)
    images = [inline.image_part(image) for image in inline.images(files)]
    # Not every server takes a list of parts.
    return {"role": "user", "content": [{"type": "text", "text": text}, *images] if images else text}


async def _drain(reads: AsyncIterator[object]) -> None:
    """A connection is reused only if it was read to its end, but not every server ends it."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            async for _ in reads:
                pass


class _Delta(Struct, gc=False):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class _Choice(Struct, gc=False):
    delta: _Delta | None = None
    message: _Delta | None = None  # In place of `delta`, when the answer is not streamed.
    finish_reason: str | None = None


class _Usage(Struct, gc=False):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Chunk(Struct, gc=False):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: str | dict[str, Any] | None = None


class _Answer:
    """Gathers the chunks of one completion."""

    def __init__(self) -> None:
        self.done = False
        self.finish_reason = ""
        self._pieces: list[str] = []
        self._size = 0
        self._error = ""
        self._usage = Usage()

    def take(self, events: list[NamedData]) -> list[BackendEvent]:
        chunks = []
        for name, data in events:
            if data.strip() == b"[DONE]":
                self.done = True
            elif name == b"error":
                chunks.append(_Chunk(error=excerpt(data)))
            else:
                try:
                    chunks.append(decode(data, _Chunk))
                except BackendError:
                    if not name:  # A named event is the server's own, and may hold anything.
                        raise
        return self._merge(chunks)

    def take_whole(self, body: bytes) -> list[BackendEvent]:
        chunk = decode(body, _Chunk)
        if not (chunk.error or (chunk.choices and chunk.choices[0].message)):
            raise unexpected(body)
        self.finish_reason = "stop"
        return self._merge([chunk])

    def end(self) -> End:
        text = "".join(self._pieces)
        if self._error or self.finish_reason == "error":
            return End("failed", text, f"the model failed: {self._error or 'no reason given'}", self._usage)
        if not self.finish_reason:
            raise ConnectionLost("the answer was cut off before its end")
        if not text and self.finish_reason != "stop":
            return End("failed", "", f"the model gave no answer ({excerpt(self.finish_reason)})", self._usage)
        return End("completed", text, usage=self._usage)

    def _merge(self, chunks: list[_Chunk]) -> list[BackendEvent]:
        text = reasoning = ""
        for chunk in chunks:
            if chunk.choices:
                choice = chunk.choices[0]
                self.finish_reason = choice.finish_reason or self.finish_reason
                if delta := choice.delta or choice.message:
                    text += delta.content or ""
                    reasoning += delta.reasoning_content or delta.reasoning or ""
            if usage := chunk.usage:
                self._usage = Usage(input_tokens=usage.prompt_tokens, output_tokens=usage.completion_tokens)
            if error := chunk.error:
                self._error = excerpt(error if isinstance(error, str) else str(error.get("message") or error))
                self.done = True
        self._size += len(text) + len(reasoning)
        check_size(self._size)
        events: list[BackendEvent] = [Reasoning(reasoning)] if reasoning else []
        if text:
            self._pieces.append(text)
            events.append(Text(text))
        return events
