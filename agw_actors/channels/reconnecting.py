"""Staying connected, and saying truly how that goes."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from agw_actors.channels.protocol import Inbox, SendError, StayAway, TryAgain
from agw_actors.domain.errors import Unavailable
from agw_actors.domain.team import Status

log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 30.0


async def keep_connecting(connect: Callable[[Inbox], Awaitable[NoReturn]], inbox: Inbox) -> NoReturn:
    """`connect` reports that it is connected, and raises when it no longer is."""
    inbox.report(Status("connecting"))
    pause = _FIRST_PAUSE
    while True:
        began = time.monotonic()
        # With a plain `await`, an error in closing the connection would take the place of a cancellation.
        [error] = await asyncio.gather(connect(inbox), return_exceptions=True)
        inbox.report(_status_after(error))
        # A connection that is dropped as soon as it opens counts as a failure.
        if time.monotonic() - began > _LONGEST_PAUSE:
            pause = _FIRST_PAUSE
        asked_pause = error.after if isinstance(error, TryAgain) else None
        await asyncio.sleep(max(pause, asked_pause or 0))
        pause = min(2 * pause, _LONGEST_PAUSE)


def _status_after(error: BaseException) -> Status:
    if isinstance(error, ConnectionError | TryAgain) and not isinstance(error, StayAway):
        return Status("connecting", str(error))
    if isinstance(error, SendError):
        return Status("failed", str(error))
    log.error("The connection broke", exc_info=error)
    return Status("failed", f"{type(error).__name__}: {error}")


@contextmanager
def storing() -> Iterator[None]:
    """Around reading one event and handing it over. Raises `TryAgain` if that may work later."""
    try:
        yield
    except (Unavailable, OSError) as error:
        raise TryAgain(f"a message could not be stored: {error}") from None
    except Exception:  # It would fail again, and hold up all that follows it.
        log.exception("Dropped an event")
