import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

log = logging.getLogger(__name__)

_AFTER_ERROR_SECONDS = 30


async def repeat(chore: Callable[[], Awaitable[float]], sooner: asyncio.Event | None = None) -> None:
    """`chore` returns the seconds until it is next needed. If it fails, the boards still go on."""
    sooner = sooner or asyncio.Event()
    while True:
        sooner.clear()
        try:
            seconds = await chore()
        except Exception:
            log.exception("%s failed, and will be tried again", chore.__qualname__)
            seconds = _AFTER_ERROR_SECONDS
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await sooner.wait()
