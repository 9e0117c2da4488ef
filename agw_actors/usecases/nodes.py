"""What the supervisor tells the ledger about the cluster."""

from agw_actors.domain.events import WEB, TeamChanged, agent_topic, channel_topic
from agw_actors.domain.nodes import Node
from agw_actors.domain.team import Status
from agw_actors.usecases import mailboxes
from agw_actors.usecases.leases import set_status
from agw_actors.usecases.mailboxes import patience_of
from agw_actors.usecases.transaction import Transaction


def report_nodes(tx: Transaction, nodes: tuple[Node, ...]) -> None:
    tx.gateway.nodes = nodes
    tx.emit(WEB, TeamChanged())


def report_stranded(tx: Transaction, causes: dict[str, str]) -> None:
    """The agents and channels that have no actor, by topic. It is repeated for as long as that lasts."""
    for name in tx.store.channels.masked:
        if cause := causes.get(channel_topic(name)):
            set_status(tx, channel_topic(name), Status("failed", cause))
    for agent in tx.store.roster.enabled:
        if cause := causes.get(agent_topic(agent.name)):
            set_status(tx, agent_topic(agent.name), Status("offline", cause))
            mailboxes.hold_turns(tx, agent.name)
            _end_hopeless_turns(tx, agent.name, cause)


def _end_hopeless_turns(tx: Transaction, agent: str, cause: str) -> None:
    """Those that had begun. Only their actor could end them otherwise."""
    for turn in tx.store.turns.mailbox(agent):
        if turn.is_cancelled:
            mailboxes.end_turn(tx, turn, "cancelled")
        elif turn.state != "queued" and tx.now - (turn.blocked_since or tx.now) >= patience_of(tx, turn):
            mailboxes.fail_turn(tx, turn, cause)
