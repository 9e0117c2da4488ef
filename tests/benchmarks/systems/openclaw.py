"""OpenClaw's gateway, over its WebSocket, with one call a turn."""

from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from uuid import uuid4

import msgspec

from agw_actors.backends.openclaw import device, wire
from tests.benchmarks.client import BadTurn, next_frame
from tests.benchmarks.stage import Stage
from tests.peers.openclaw import OpenClawServer


@dataclass(frozen=True)
class OpenClaw:
    port: int
    key_file: Path
    agent_settings: dict

    @asynccontextmanager
    async def new_room(self, http):
        async with http.ws_connect(f"ws://127.0.0.1:{self.port}/") as connection:
            challenge = msgspec.convert((await next_frame(connection))["payload"], wire.Challenge)
            introduction = device.introduction(self.key_file, OpenClawServer.token, challenge)
            await _call(connection, "connect", **introduction)
            # With a name, it does not ask the model to think of one.
            session = await _call(connection, "sessions.create", displayName=uuid4().hex)
            yield partial(_ask, connection, session["key"])


async def _ask(connection, session, message):
    run = uuid4().hex
    await _call(connection, "chat.send", sessionKey=session, message=message, idempotencyKey=run)
    while True:
        frame = await next_frame(connection)
        if frame.get("event") != "chat" or frame["payload"]["runId"] != run:
            continue
        match frame["payload"]:
            case {"state": "final", "message": {"content": parts}}:
                yield "".join(part["text"] for part in parts if part["type"] == "text")
                return
            case {"state": "final" | "error" | "aborted"}:
                raise BadTurn(f"OpenClaw sent {frame}")


async def _call(connection, method, **params):
    await connection.send_json({"type": "req", "id": uuid4().hex, "method": method, "params": params})
    while (frame := await next_frame(connection))["type"] != "res":
        pass
    if not frame["ok"]:
        raise BadTurn(f"OpenClaw sent {frame}")
    return frame["payload"]


@contextmanager
def start(stage: Stage):
    with OpenClawServer(stage.model) as server:
        yield OpenClaw(server.port, stage.new_folder() / "device.key", server.agent_settings)
