"""Handing people's messages to the ledger, so that a burst of them is acknowledged first and routed after.

Routing, and the turns that it starts, would hold the other acknowledgements up.
"""

import asyncio
import math
import time
from typing import NoReturn

from agw_actors.actors.channel.line import Line
from agw_actors.domain.messages import Inbound
from agw_actors.usecases.accept import accept_message, route_waiting

_LULL_SECONDS = 0.05
_LONGEST_BURST_SECONDS = 1.0


class Intake:
    def __init__(self, line: Line) -> None:
        self._line = line
        self._receiving = 0
        self._received_at = -math.inf
        self._routing_due = asyncio.Event()

    @property
    def _in_burst(self) -> bool:
        return self._receiving > 0 or time.monotonic() < self._received_at + _LULL_SECONDS

    async def receive(self, inbound: Inbound) -> None:
        route_later = self._in_burst
        self._receiving += 1
        try:
            await self._line.ledger.run(accept_message, inbound, route_later=route_later)
        finally:
            self._receiving -= 1
            self._received_at = time.monotonic()
            if route_later:
                self._routing_due.set()

    async def wait_for_lull(self) -> None:
        deadline = time.monotonic() + _LONGEST_BURST_SECONDS
        while self._in_burst and time.monotonic() < deadline:
            await asyncio.sleep(_LULL_SECONDS / 2)

    async def keep_routing(self) -> NoReturn:
        """Starts with what a predecessor has left."""
        while True:
            await self._line.ledger.insist(route_waiting, self._line.settings.name)
            await self._routing_due.wait()
            await self.wait_for_lull()
            self._routing_due.clear()
