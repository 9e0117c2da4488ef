"""What all parts of a connected channel work with."""

import logging
from dataclasses import dataclass

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.channels.protocol import Channel
from agw_actors.domain.team import ChannelSettings
from agw_actors.settings.variables import masked
from agw_actors.store.tables import Lease

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Line:
    settings: ChannelSettings
    channel: Channel
    ledger: LedgerClient
    lease: Lease

    def cause(self, error: Exception | str) -> str:
        """Free of secrets."""
        return masked(str(error), self.settings)

    def warn(self, what: str, error: Exception) -> None:
        log.warning("%s: %s", what, self.cause(error))
