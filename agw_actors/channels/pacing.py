"""Keeping calls under a platform's rate limit."""

import asyncio
import time


class Pace:
    """Lets `burst` calls through at once, and from then on one in each `interval`."""

    def __init__(self, interval: float, burst: int = 1) -> None:
        self._interval = interval
        self._credit = (burst - 1) * interval
        self.rested_at = 0.0  # From then on, it is as good as new.

    @property
    def spare_at(self) -> float:
        """From then on, half of its burst is there to be used."""
        return self.rested_at - self._credit / 2

    async def wait(self) -> None:
        slot = max(self.rested_at, time.monotonic())
        self.rested_at = slot + self._interval
        if (pause := slot - self._credit - time.monotonic()) > 0:
            await asyncio.sleep(pause)

    def hold(self, seconds: float) -> None:
        """The platform has asked for a pause."""
        self.rested_at = max(self.rested_at, time.monotonic() + seconds + self._credit)
