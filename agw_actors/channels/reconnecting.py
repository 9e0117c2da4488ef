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
        began, asked_pause = time.monotonic(), 0.0
        try:
            await connect(inbox)
        except ConnectionError as error:
            inbox.report(Status("connecting", str(error)))
        except TryAgain as error:
            inbox.report(Status("failed" if isinstance(error, StayAway) else "connecting", str(error)))
            asked_pause = error.after or 0
        except SendError as error:
            inbox.report(Status("failed", str(error)))
        except Exception as error:
            log.exception("The connection broke")
            inbox.report(Status("failed", f"{type(error).__name__}: {error}"))
        # A connection that is dropped as soon as it opens counts as a failure.
        if time.monotonic() - began > _LONGEST_PAUSE:
            pause = _FIRST_PAUSE
        await asyncio.sleep(max(pause, asked_pause))
        pause = min(2 * pause, _LONGEST_PAUSE)


@contextmanager
def storing() -> Iterator[None]:
    """Around reading one event and handing it over. Raises `TryAgain` if that may work later."""
    try:
        yield
    except (Unavailable, OSError) as error:
        raise TryAgain(f"a message could not be stored: {error}") from None
    except Exception:  # It would fail again, and hold up all that follows it.
        log.exception("Dropped an event")
