"""`agw up` with its default settings and three `openai` agents, over its WebSocket."""

import json
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tests.benchmarks.client import AGENTS, BadTurn, next_frame
from tests.benchmarks.processes import Family
from tests.benchmarks.stage import Stage
from tests.gateway import Gateway
from tests.simulators.model import MODEL


@dataclass(frozen=True)
class Agw:
    gateway: Gateway
    family: Family
    start_seconds: float
    room: str | None = None  # One that exists, to talk in instead of a new one.

    @contextmanager
    def agent(self, name: str, settings: dict):
        self.gateway.add_agent(name, **settings)
        yield
        self.gateway.api("DELETE", f"/api/agents/{name}")

    @asynccontextmanager
    async def new_room(self, http):
        room = self.room or self.gateway.new_room()
        async with self.following(http, room) as connection:
            yield partial(_ask, connection, room)

    @asynccontextmanager
    async def following(self, http, room):
        login = {"token": self.gateway.token}
        async with http.ws_connect(f"ws://127.0.0.1:{self.gateway.port}/ws", params=login) as connection:
            await connection.send_json({"type": "subscribe", "task_id": room})
            while (await next_frame(connection))["type"] != "subscribed":
                pass
            yield connection


async def _ask(connection, room, message):
    await connection.send_json({"type": "chat", "task_id": room, "content": message})
    outcomes = []
    while True:
        match frame := await next_frame(connection):
            case {"type": "error"} | {"type": "chat_ack", "ok": False}:
                raise BadTurn(f"AGW sent {frame}")
            case {"type": "agent_event", "data": {"kind": "text", "text": text}}:
                yield text
            case {"type": "agent_event", "data": {"kind": "ended", "outcome": outcome}}:
                outcomes.append(outcome)
            case {"type": "request_ended"}:
                break
    if outcomes != ["completed"]:
        raise BadTurn(f"AGW's turns for one message ended as {outcomes}")


def agent_settings(stage: Stage, name: str) -> dict:
    return {"name": name, "type": "openai", "endpoint": stage.model_url, "model": MODEL, "max_parallel": 32}


@contextmanager
def start(stage: Stage, *, home: Path | None = None, **environment: str):
    """It counts as ready once the web app answers and every agent is online."""
    folder = stage.new_folder()
    gateway = Gateway(home or folder / "agw", HOME=str(folder), **environment)
    team = folder / "team.json"
    team.write_text(json.dumps({"agents": [agent_settings(stage, name) for name in AGENTS]}))
    if (applied := gateway.agw("apply", team, HOME=str(folder))).returncode:
        raise RuntimeError(f"`agw apply` failed:\n{applied.stderr}")
    try:
        began = time.monotonic()
        gateway.start()
        for name in AGENTS:
            gateway.wait_for("agents", name, "online")
        yield Agw(gateway, Family(gateway.process.pid), time.monotonic() - began)
    finally:
        # `agw down` alone would miss a gateway that is only just starting.
        if gateway.process and gateway.process.poll() is None:
            Family(gateway.process.pid).kill()
        gateway.agw("down", HOME=str(folder))  # Clears Ray's temporary folder.
