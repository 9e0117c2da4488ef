"""What the core does with a backend, in a few words."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path
from uuid import uuid4

import psutil

from agw_actors.backends.protocol import Attempt, Backend, Host
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import Ask, BackendEvent, File, Text, Tool
from agw_actors.domain.team import Agent
from agw_actors.settings.home import read_json
from agw_actors.settings.process_tree import PROGRAM_RECORDS, ProcessTree
from tests.peers.opencode import opencode_environment
from tests.simulators.model import ScriptedModel

BRIEFING = "You are the tester."
PICTURE = File(
    "dot.png",
    "image/png",
    b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
    ),
)
Events = AsyncGenerator[BackendEvent, None]


def prompt(text: str) -> Prompt:
    return Prompt(briefing=BRIEFING, text=text)


async def first_attempt(backend: Backend) -> Attempt:
    return Attempt(uuid4().hex, await backend.open_session("test") if backend.traits.keeps_sessions else "")


def next_attempt(attempt: Attempt) -> Attempt:
    return Attempt(uuid4().hex, attempt.session_id)


async def collect(events: Events) -> list[BackendEvent]:
    return [event async for event in events]


async def take_turn(backend: Backend, text: str, after: Attempt | None = None) -> list[BackendEvent]:
    attempt = next_attempt(after) if after else await first_attempt(backend)
    return await collect(backend.run(attempt, prompt(text)))


async def read_until(events: Events, kind: type) -> BackendEvent:
    async for event in events:
        if isinstance(event, kind):
            return event
    raise AssertionError(f"the turn ended with no {kind.__name__}")


async def leave_at(events: Events, kind: type) -> BackendEvent:
    """Reads to the first event of a kind, then hangs up."""
    async with aclosing(events):
        return await read_until(events, kind)


def streamed(events: list[BackendEvent], kind: type = Text) -> str:
    return "".join(event.delta for event in events if isinstance(event, kind))


async def granting(backend, events: Events, answer: str = "") -> list[BackendEvent]:
    seen = []
    async for event in events:
        seen.append(event)
        if isinstance(event, Ask):
            await backend.grant(event, answer)
    return seen


def images_seen(model) -> int:
    """In the newest message that the scripted model got."""
    return sum(part["type"] == "image_url" for part in model.requests[-1]["messages"][-1]["content"])


def with_own_program(backend_type, folder: Path, scripted: ScriptedModel, **settings) -> Backend:
    """A backend that starts its program, in `folder`/workspace. An OpenCode then uses the scripted model."""
    (folder / "workspace").mkdir()
    agent = Agent(name="tester", type="test", workspace=str(folder / "workspace"), **settings)
    environment = {**opencode_environment(scripted), "HOME": str(folder), "TMPDIR": str(folder)}
    return backend_type(agent, Host(folder / "host", environment))


def started_programs(host_folder: Path) -> list[psutil.Process]:
    """The processes on record, oldest first."""
    records = host_folder.glob(f"{PROGRAM_RECORDS}/*.json")
    return [process for record in records for process in ProcessTree(read_json(record)).refresh()]


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def abort_during_a_command(backend: Backend, folder: Path) -> psutil.Process:
    """Gives the process that the backend's shell tool was running."""
    attempt, pid = await first_attempt(backend), folder / "pid"
    await leave_at(backend.run(attempt, prompt(f"[[bash echo $$ > {pid}; sleep 100]]")), Tool)
    while not (pid.exists() and pid.read_text()):
        await asyncio.sleep(0.05)
    command = psutil.Process(int(pid.read_text()))
    await backend.abort(attempt)
    return command


async def has_ended(process: psutil.Process) -> bool:
    gone, _ = await asyncio.to_thread(psutil.wait_procs, [process], timeout=20)
    return bool(gone)
