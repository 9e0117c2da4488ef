"""nanobot's gateway, over its WebSocket channel."""

import json
import socket
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from uuid import uuid4

from tests.benchmarks.client import BadTurn, next_frame
from tests.benchmarks.processes import Family, running
from tests.benchmarks.stage import Stage
from tests.peers.nanobot import TOKENIZERS, NanobotServer, nanobot_config
from tests.ports import free_port

_TOKEN = "a-benchmark-token"


@dataclass(frozen=True)
class Nanobot:
    port: int
    family: Family
    start_seconds: float

    @property
    def agent_settings(self) -> dict:
        return {"type": "nanobot", "endpoint": f"http://127.0.0.1:{self.port}", "api_key": _TOKEN}

    @asynccontextmanager
    async def new_room(self, http):
        room = uuid4().hex
        login = {"client_id": room, "token": _TOKEN}
        async with http.ws_connect(f"ws://127.0.0.1:{self.port}/", params=login) as connection:
            while (await next_frame(connection))["event"] != "ready":
                pass
            yield partial(_ask, connection, room)


async def _ask(connection, room, message):
    turn = uuid4().hex
    # Without `webui`, nanobot neither acknowledges the message nor says which turn a frame belongs to.
    await connection.send_json(
        {"type": "message", "chat_id": room, "content": message, "webui": True, "turn_id": turn}
    )
    while True:
        match frame := await next_frame(connection):
            case {"event": "error"} | {"event": "turn_end", "outcome": "failed" | "cancelled"}:
                raise BadTurn(f"nanobot sent {frame}")
            case {"event": "delta"} if frame["turn_id"] == turn:
                yield frame["text"]
            case {"event": "turn_end"} if frame["turn_id"] == turn:
                return


@contextmanager
def start(stage: Stage):
    home, port = stage.new_folder(), free_port()
    config = home / "config.json"
    config.write_text(json.dumps(nanobot_config(stage.model_url, port, _TOKEN)))
    workspace = home / "workspace"
    command = [NanobotServer.program, "gateway", "--foreground", "--config", config, "--workspace", workspace]
    began = time.monotonic()
    with running(command, home, TIKTOKEN_CACHE_DIR=str(TOKENIZERS)) as program:
        program.wait_until(lambda: _listens(port))
        yield Nanobot(port, program.family, time.monotonic() - began)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
