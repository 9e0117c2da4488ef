"""Only one actor may act as a given agent or channel."""

from agw_actors.domain.errors import Superseded
from agw_actors.domain.events import SUPERVISOR, WEB, TeamChanged
from agw_actors.domain.team import Status
from agw_actors.store.tables import Lease
from agw_actors.usecases.transaction import Transaction


def take_lease(tx: Transaction, topic: str) -> Lease:
    held = tx.store.leases.get(topic)
    return tx.store.leases.add(Lease(topic, held.epoch + 1 if held else 1))


def void_lease(tx: Transaction, topic: str) -> None:
    take_lease(tx, topic)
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
