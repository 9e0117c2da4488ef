"""Calling the voice deployment, which the first call starts.

Serve is imported only then: a channel that never gets a voice note does without it.
"""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any

from agw_actors.domain.errors import Refused, Unavailable

log = logging.getLogger(__name__)

VOICE = "voice"

_PATIENCE_SECONDS = 180  # The largest models take minutes to load.
_RETRY_SECONDS = 0.25


async def call_voice(method: str, *arguments: object) -> Any:
    """Calls a method of the `VoiceReplica`. Raises its refusal, or `Unavailable`."""
    async with _request(method, arguments, stream=False) as response:
        return await response


async def stream_from_voice(method: str, *arguments: object) -> AsyncGenerator[Any, None]:
    async with _request(method, arguments, stream=True) as response:
        async for item in response:
            yield item


async def transcribe(recording: bytes, model: Path, longest_seconds: int) -> str:
    text: str = await call_voice("transcribe", recording, model, longest_seconds)
    return text


@asynccontextmanager
async def _request(method: str, arguments: tuple[object, ...], *, stream: bool) -> AsyncIterator[Any]:
    from ray.exceptions import RayError, RayTaskError

    try:
        handle = await _handle()
        response = handle.options(method_name=method, stream=stream).remote(*arguments)
        try:
            async with asyncio.timeout(None if stream else _PATIENCE_SECONDS):
                yield response
        except (asyncio.CancelledError, GeneratorExit, TimeoutError):
            response.cancel()
            raise
    except (RayError, TimeoutError) as error:
        if isinstance(error, RayTaskError) and isinstance(error.cause, Refused):
            raise error.cause from None
        log.warning("The voice process failed in %s: %r", method, error)
        raise Unavailable("The voice process failed. Try again; the home's logs folder says why.") from None


async def _handle() -> Any:
    """After a restart, a channel can get here before Serve has been told of the deployment."""
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while True:
            try:
                return await asyncio.to_thread(_look_up)
            except LookupError:
                await asyncio.sleep(_RETRY_SECONDS)


@cache
def _look_up() -> Any:
    from ray import serve
    from ray.serve.exceptions import RayServeException

    try:
        return serve.get_app_handle(VOICE)
    except RayServeException as error:
        raise LookupError from error
