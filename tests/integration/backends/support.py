"""What the core does with a backend, in a few words."""

from base64 import b64decode
from collections.abc import AsyncGenerator
from contextlib import aclosing
from uuid import uuid4

from agw_actors.backends.protocol import Attempt, Backend
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import Ask, BackendEvent, File, Text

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
