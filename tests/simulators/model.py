"""A scripted OpenAI-compatible model.

It answers `echo: <the last line of the user's message>`, less its cues and `@` signs, so that the
answer mentions nobody and cues no other agent. Cues in the newest message change that, and combine:

    [[say TEXT]]       answer exactly TEXT, in which `(at)` stands for `@`
    [[think TEXT]]     reason TEXT first
    [[slow SECONDS]]   pause between chunks; 0.2 s if not given
    [[hold]]           stop after the first chunk, until `release()`
    [[bash COMMAND]]   call the shell tool, then answer `tool said: <its result>`
    [[question TEXT]]  call the question tool, then answer likewise
    [[error STATUS]]   answer with an HTTP error; 500 if not given
    [[rubbish]]        answer 200 with something that is not JSON
    [[cut]]            drop the connection after the first chunk

As a process: `python -m tests.simulators.model --port N [--benchmark]`.
"""

import argparse
import asyncio
import re
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self
from uuid import uuid4

import uvloop
from aiohttp import web
from msgspec import json

Body = dict[str, Any]

MODEL = "echo"
USAGE = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
_NEWEST_MARK = re.compile(r"^\[Message for you\]$", re.MULTILINE)
_RUNTIME_CONTEXT = re.compile(r"\[Runtime Context.*?\[/Runtime Context\]", re.DOTALL)  # nanobot appends it.
# OpenClaw dates the user's message, adds a line to it, and follows it with a message of its own.
_OPENCLAW_ADDITIONS = re.compile(r"\A\[\w{3} \d{4}-[^]]*\] |^Runtime: agent=.*", re.MULTILINE)
_OPENCLAW_CONTEXT = "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>"
_CUE = re.compile(r"\[\[(\w+)\s*(.*?)\]\]", re.DOTALL)
_ENVELOPE = {"id": "chatcmpl-scripted", "created": 0, "model": MODEL}


@dataclass(frozen=True, eq=False)
class ToolCall:
    name: str
    arguments: Body
    id: str = field(default_factory=lambda: f"call_{uuid4().hex}")


@dataclass(frozen=True)
class Reply:
    text: str = ""  # With an error `status`, the error's message.
    reasoning: str = ""
    tool: ToolCall | None = None
    chunks: int = 4
    pause: float = 0
    hold: bool = False
    status: int = 200
    rubbish: bool = False
    cut: bool = False


Script = Callable[[Body], Reply]


def text_of(message: Body) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


def _conversation(body: Body) -> list[Body]:
    return [message for message in body["messages"] if not text_of(message).startswith(_OPENCLAW_CONTEXT)]


def newest_message(body: Body) -> str:
    """The last user message, without the earlier room messages that AGW puts before it."""
    last = next((message for message in reversed(_conversation(body)) if message["role"] == "user"), {})
    text = _OPENCLAW_ADDITIONS.sub("", _RUNTIME_CONTEXT.sub("", text_of(last)))
    return _NEWEST_MARK.split(text)[-1].strip()


def follow_cues(body: Body) -> Reply:
    """The default script."""
    if (last := _conversation(body)[-1])["role"] == "tool":
        return Reply(f"tool said: {_harmless(text_of(last))}")
    message = newest_message(body)
    cues = dict(_CUE.findall(message))
    tool = _cued_tool(cues, body)
    echo = "" if tool else "echo: " + _harmless(message.rpartition("\n")[2])
    return Reply(
        text=cues.get("say", echo).replace("(at)", "@"),
        reasoning=cues.get("think", ""),
        tool=tool,
        pause=float(cues["slow"] or 0.2) if "slow" in cues else 0,
        hold="hold" in cues,
        status=int(cues["error"] or 500) if "error" in cues else 200,
        rubbish="rubbish" in cues,
        cut="cut" in cues,
    )


def _harmless(text: str) -> str:
    return re.sub("[@＠]", "", _CUE.sub("", text)).strip()


def _cued_tool(cues: dict[str, str], body: Body) -> ToolCall | None:
    if "bash" in cues:
        offered = {tool["function"]["name"] for tool in body.get("tools") or ()}
        if shell := next((name for name in ("exec", "terminal") if name in offered), None):
            return ToolCall(shell, {"command": cues["bash"]})
        return ToolCall("bash", {"command": cues["bash"], "description": "Runs the cued command"})
    if "question" in cues:
        options = [{"label": label, "description": f"Answer {label}"} for label in ("yes", "no")]
        question = {"question": cues["question"], "header": "Question", "options": options}
        return ToolCall("question", {"questions": [question]})
    return None


BENCHMARK_REPLY = Reply("".join(f"w{number:02} " for number in range(20)), chunks=20)


class ScriptedModel:
    """Serves from a thread of its own, so that it suits sync and async tests alike."""

    def __init__(
        self, script: Script = follow_cues, *, host: str = "127.0.0.1", port: int = 0, record: bool = True
    ) -> None:
        self.host = host
        self.script = script
        self.port = port
        self.api_key = ""  # If set, other keys get 401.
        self.requests: list[Body] = []
        self.callers: list[str] = []  # The address that each request came from.
        self.held = 0  # How many replies are waiting for `release()`.
        self.hang_ups = 0  # How many replies their client left before the end.
        self._record = record
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}/v1"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_) -> None:
        self.stop()

    def start(self) -> None:
        self._loop = uvloop.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="scripted-model", daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()

    def stop(self) -> None:
        """Drops every connection, as a crash would."""
        if self._thread is None:
            return
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._thread = None

    def release(self) -> None:
        """Lets the replies that are held now go on."""
        released, self._released = self._released, asyncio.Event()
        self._loop.call_soon_threadsafe(released.set)

    def wait_until_held(self, count: int = 1, timeout: float = 30) -> None:
        self._wait_until(lambda: self.held >= count, timeout, f"{count} held replies")

    def wait_for_hang_up(self, count: int = 1, timeout: float = 30) -> None:
        self._wait_until(lambda: self.hang_ups >= count, timeout, f"{count} hang-ups")

    def _wait_until(self, condition: Callable[[], bool], timeout: float, what: str) -> None:
        with self._changed:
            if not self._changed.wait_for(condition, timeout):
                raise TimeoutError(f"the scripted model did not see {what} within {timeout} s")

    def _count(self, *, held: int = 0, hang_ups: int = 0) -> None:
        with self._changed:
            self.held += held
            self.hang_ups += hang_ups
            self._changed.notify_all()

    async def _listen(self) -> None:
        self._released = asyncio.Event()
        app = web.Application(client_max_size=64 * 2**20)
        app.add_routes([web.get("/v1/models", self._models), web.post("/v1/chat/completions", self._chat)])
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, self.host, self.port, backlog=1024).start()
        self.port = self._runner.addresses[0][1]

    def _check_key(self, request: web.Request) -> None:
        if self.api_key and request.headers.get("Authorization") != f"Bearer {self.api_key}":
            raise web.HTTPUnauthorized(text='{"error": {"message": "Incorrect API key"}}')

    async def _models(self, request: web.Request) -> web.Response:
        self._check_key(request)
        return web.json_response({"object": "list", "data": [{"id": MODEL, "object": "model"}]})

    async def _chat(self, request: web.Request) -> web.StreamResponse:
        self._check_key(request)
        body = json.decode(await request.read())
        if self._record:
            self.callers.append(request.remote)
            self.requests.append(body)
        reply = self.script(body)
        if reply.status != 200:
            return web.json_response({"error": {"message": reply.text}}, status=reply.status)
        if reply.rubbish:
            return web.Response(text="<html>rubbish</html>", content_type="text/html")
        try:
            return await (self._stream if body.get("stream") else self._answer_whole)(request, reply)
        except (asyncio.CancelledError, ConnectionResetError):
            self._count(hang_ups=1)
            raise asyncio.CancelledError from None

    async def _answer_whole(self, request: web.Request, reply: Reply) -> web.Response:
        if reply.hold:
            await self._hold(self._released)
        if reply.cut:
            request.transport.close()
        return web.json_response(_completion(reply))

    async def _stream(self, request: web.Request, reply: Reply) -> web.StreamResponse:
        released = self._released  # A test may release as soon as it sees the first chunk.
        first, *rest = _events(reply)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        await response.write(first)
        if reply.hold:
            await self._hold(released)
        if reply.cut:
            request.transport.close()
            return response
        paced, at_once = (rest, []) if reply.pause else ([], rest)
        for event in paced:
            await asyncio.sleep(reply.pause)
            await response.write(event)
        await response.write_eof(b"".join(at_once))
        return response

    async def _hold(self, released: asyncio.Event) -> None:
        self._count(held=1)
        try:
            await released.wait()
        finally:
            self._count(held=-1)


def _finish_reason(reply: Reply) -> str:
    return "tool_calls" if reply.tool else "stop"


def _tool_calls(tool: ToolCall) -> list[Body]:
    function = {"name": tool.name, "arguments": json.encode(tool.arguments).decode()}
    return [{"index": 0, "id": tool.id, "type": "function", "function": function}]


def _completion(reply: Reply) -> Body:
    message: Body = {"role": "assistant", "content": reply.text}
    if reply.reasoning:
        message["reasoning_content"] = reply.reasoning
    if reply.tool:
        message["tool_calls"] = _tool_calls(reply.tool)
    choice = {"index": 0, "message": message, "finish_reason": _finish_reason(reply)}
    return {**_ENVELOPE, "object": "chat.completion", "choices": [choice], "usage": USAGE}


def _pieces(text: str, count: int) -> list[str]:
    pieces = (text[len(text) * index // count : len(text) * (index + 1) // count] for index in range(count))
    return [piece for piece in pieces if piece]


@lru_cache(maxsize=1)  # The benchmark's one reply is encoded once.
def _events(reply: Reply) -> tuple[bytes, ...]:
    deltas: list[Body] = [{"reasoning_content": piece} for piece in _pieces(reply.reasoning, reply.chunks)]
    deltas += [{"content": piece} for piece in _pieces(reply.text, reply.chunks)]
    if reply.tool:
        deltas.append({"tool_calls": _tool_calls(reply.tool)})
    if deltas:
        deltas[0]["role"] = "assistant"
    chunks: list[Body] = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": _finish_reason(reply)}]})
    chunks.append({"choices": [], "usage": USAGE})
    payloads = [json.encode({**_ENVELOPE, "object": "chat.completion.chunk", **chunk}) for chunk in chunks]
    return tuple(b"data: %s\n\n" % payload for payload in (*payloads, b"[DONE]"))


def main() -> None:
    parser = argparse.ArgumentParser(description="A scripted OpenAI-compatible model.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--benchmark", action="store_true", help="always stream 20 chunks at once")
    options = parser.parse_args()
    script = (lambda _: BENCHMARK_REPLY) if options.benchmark else follow_cues
    with ScriptedModel(script, port=options.port, record=False) as model:
        print(model.url, flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
