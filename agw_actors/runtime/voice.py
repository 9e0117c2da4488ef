"""Calling the voice deployment, which the first call starts."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from agw_actors.domain.errors import Refused, Unavailable
from agw_actors.runtime.applications import VOICE, handle_of

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 180  # The largest models take minutes to load.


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
        async with asyncio.timeout(_PATIENCE_SECONDS):
            handle = await handle_of(VOICE)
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
