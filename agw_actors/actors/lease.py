"""An agent's or channel's side of its lease, which keeps a cut-off actor from acting as a second copy."""

import asyncio
import logging

from agw_actors.actors.feed import POLL_SECONDS
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.store.tables import Lease
from agw_actors.usecases.leases import take_lease, take_lease_if_free

log = logging.getLogger(__name__)

LEASE_SECONDS = 10
_WIND_UP_SECONDS = 2


async def acquire(ledger: LedgerClient, topic: str, holder: str) -> Lease:
    """Waits until a predecessor on another node has stopped, as it does once its `Term` has ended."""
    if lease := await ledger.insist(take_lease_if_free, topic, holder):
        return lease
    lapse = POLL_SECONDS + LEASE_SECONDS + _WIND_UP_SECONDS
    while (left := lapse - await ledger.seconds_unpolled(topic)) > 0:
        log.info("%s waits %.1f s for the lease of its predecessor on another node.", topic, left)
        await asyncio.sleep(left)
    return await ledger.insist(take_lease, topic, holder)


class Term:
    """How long an actor may go on without hearing from the ledger. Each answered poll renews it."""

    def __init__(self) -> None:
        self._asked_at = asyncio.get_running_loop().time()

    def renew(self) -> float:
        """Gives its new end, on the loop's clock. An answer that was held up gains nothing by that."""
        now = asyncio.get_running_loop().time()
        answered_at, self._asked_at = min(now, self._asked_at + POLL_SECONDS), now
        return answered_at + LEASE_SECONDS
