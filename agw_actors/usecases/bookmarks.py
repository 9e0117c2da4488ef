"""What a channel must still know after a restart: its cursor, and its platform's handles for replying."""

from agw_actors.domain.outbox import platform_key
from agw_actors.store.tables import Bookmark, Lease
from agw_actors.usecases.leases import check_lease, holder_of
from agw_actors.usecases.transaction import Transaction


def bookmarks_of(tx: Transaction, lease: Lease, account: str) -> dict[str, str]:
    """Those of another account, which the channel had before, would mean nothing to the platform."""
    prefix = _key(lease, account, "")
    return {
        each.id.removeprefix(prefix): each.value for each in tx.store.bookmarks if each.id.startswith(prefix)
    }


def set_bookmark(tx: Transaction, lease: Lease, account: str, name: str, value: str) -> None:
    check_lease(tx, lease)
    tx.store.bookmarks.add(Bookmark(_key(lease, account, name), value))


def _key(lease: Lease, account: str, name: str) -> str:
    return platform_key(holder_of(lease), f"{account}/{name}")
