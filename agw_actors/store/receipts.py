"""What has been received lately, so that a redelivery is recognised."""

from msgspec import Struct

from agw_actors.store.database import Database
from agw_actors.store.table import LiveTable

# Feishu's last redelivery comes after about seven hours.
_KEEP_SECONDS = 7 * 86_400
_KEEP_MOST = 200_000
_PRUNE_EVERY = 1_000


class Receipt(Struct, frozen=True):
    id: str
    message_id: int | None
    received_at: float


class Receipts(LiveTable[Receipt]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "receipts", Receipt, load="ORDER BY received_at")
        self._until_pruning = 0

    def add(self, row: Receipt) -> Receipt:
        self._until_pruning -= 1
        if self._until_pruning < 0:
            self._until_pruning = _PRUNE_EVERY
            self._prune(row.received_at - _KEEP_SECONDS)
        return super().add(row)

    def is_first(self, key: str, now: float) -> bool:
        """True once for each key: for what should be said only once."""
        if self.get(key):
            return False
        self.add(Receipt(key, None, now))
        return True

    def _prune(self, before: float) -> None:
        for receipt in self:
            if receipt.received_at >= before and len(self) <= _KEEP_MOST:
                break
            self.remove(receipt.id)
