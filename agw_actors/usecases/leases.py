"""Only one actor may act as a given agent or channel."""

from agw_actors.domain.errors import Superseded
from agw_actors.domain.events import SUPERVISOR, WEB, Missed, TeamChanged
from agw_actors.domain.nodes import HEAD
from agw_actors.domain.team import Status
from agw_actors.store.tables import Lease
from agw_actors.usecases.transaction import Transaction


def take_lease(tx: Transaction, topic: str, node: str | None = HEAD) -> Lease:
    held = tx.store.leases.get(topic)
    return tx.store.leases.add(Lease(topic, held.epoch + 1 if held else 1, node))


def take_lease_if_free(tx: Transaction, topic: str, node: str) -> Lease | None:
    """A predecessor on the same node is dead. One on another may not be, and is only told to stop."""
    held = tx.store.leases.get(topic)
    if held is None or held.node in (None, node):
        return take_lease(tx, topic, node)
    void_lease(tx, topic)
    tx.emit(topic, Missed())
    return None


def free_lease(tx: Transaction, topic: str, node: str) -> None:
    """Its holder on that node is known to have stopped."""
    if (held := tx.store.leases.get(topic)) and held.node == node:
        take_lease(tx, topic, None)


def void_lease(tx: Transaction, topic: str) -> None:
    held = tx.store.leases.get(topic)
    take_lease(tx, topic, held.node if held else None)
    tx.gateway.statuses.pop(topic, None)
    announce_team(tx)


def check_lease(tx: Transaction, lease: Lease) -> None:
    if tx.store.leases.get(lease.id) != lease:
        raise Superseded(f"Another actor has taken over as {lease.id}.")


def holder_of(lease: Lease) -> str:
    """The agent's or channel's name."""
    return lease.id.partition(":")[2]


def set_status(tx: Transaction, topic: str, status: Status | None) -> None:
    """None means that it is not known, as before the actor's first report."""
    before = tx.gateway.statuses.pop(topic, None)
    if status:
        tx.gateway.statuses[topic] = status
    if status != before:
        announce_team(tx)


def announce_team(tx: Transaction) -> None:
    tx.emit(WEB, TeamChanged())
    tx.emit(SUPERVISOR, TeamChanged())
