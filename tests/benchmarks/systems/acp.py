"""`opencode acp`, with one call a turn. It serves only its parent, so AGW starts a second one."""

import asyncio
import json
import socket
import subprocess
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar
from uuid import uuid4

from agw_actors.backends.opencode.environment import login
from tests.benchmarks.client import BadTurn
from tests.benchmarks.processes import Family
from tests.benchmarks.stage import Stage
from tests.peers.opencode import OPENCODE, opencode_environment

_CALL_SECONDS = 90


@dataclass(frozen=True)
class Acp:
    stdio: socket.socket
    workspace: Path
    agent_settings: ClassVar[dict] = {"type": "acp", "command": "opencode"}

    async def initialize(self) -> None:
        async with self._calls() as call:
            await call("initialize", protocolVersion=1)

    @asynccontextmanager
    async def new_room(self, _http):
        async with self._calls() as call:
            session, _ = await call("session/new", cwd=str(self.workspace), mcpServers=[])
            yield partial(_ask, call, session["sessionId"])

    @asynccontextmanager
    async def _calls(self):
        reader, writer = await asyncio.open_connection(sock=self.stdio.dup())
        with closing(writer):
            yield partial(_call, reader, writer)


async def _ask(call, session, message):
    prompt = [{"type": "text", "text": message}]
    result, updates = await call("session/prompt", sessionId=session, prompt=prompt)
    if result["stopReason"] != "end_turn":
        raise BadTurn(f"`opencode acp` ended a turn with {result}")
    for update in updates:
        if update["sessionUpdate"] == "agent_message_chunk":
            yield update["content"]["text"]


async def _call(reader, writer, method, **params) -> tuple[dict, list[dict]]:
    """The result, and the updates that came before it."""
    request = {"jsonrpc": "2.0", "id": uuid4().hex, "method": method, "params": params}
    writer.write(json.dumps(request).encode() + b"\n")
    updates = []
    async with asyncio.timeout(_CALL_SECONDS):
        async for line in reader:
            match frame := json.loads(line):
                case {"method": "session/update"}:
                    updates.append(frame["params"]["update"])
                case {"result": result}:
                    return result, updates
                case {"error": _}:
                    raise BadTurn(f"`opencode acp` sent {frame}")
    raise BadTurn("`opencode acp` stopped")


@contextmanager
def start(stage: Stage):
    home, workspace = stage.new_folder(), stage.new_folder()
    environment = opencode_environment(stage.model) | login() | {"HOME": str(home), "TMPDIR": str(home)}
    ours, theirs = socket.socketpair()  # Unlike asyncio's pipes, it outlasts each room's event loop.
    with theirs:
        process = subprocess.Popen(
            [OPENCODE, "acp"], cwd=workspace, env=environment, stdin=theirs, stdout=theirs
        )
    family = Family(process.pid)
    try:
        program = Acp(ours, workspace)
        asyncio.run(program.initialize())
        yield program
    finally:
        family.kill()
        ours.close()
