"""What the metrics are made of."""

from collections import Counter

from msgspec import Struct

from agw_actors.domain.turns import Turn
from agw_actors.usecases.transaction import Transaction


class AgentReading(Struct, frozen=True):
    is_online: bool
    running: int
    queued: int
    held: int


class ChannelReading(Struct, frozen=True):
    state: str
    unsent: int
    oldest_seconds: float


class Readings(Struct, frozen=True):
    agents: dict[str, AgentReading]
    channels: dict[str, ChannelReading]
    ended: list[Turn]  # Since the last readings.


def take_readings(tx: Transaction) -> Readings:
    return Readings(
        {name: _of_agent(tx, name) for name in tx.store.roster.agents},
        {name: _of_channel(tx, name) for name in tx.store.channels.masked},
        tx.store.turns.take_ended(),
    )


def _of_agent(tx: Transaction, name: str) -> AgentReading:
    turns = Counter("held" if turn.held_by else turn.state for turn in tx.store.turns.mailbox(name))
    is_online = tx.agent_status(name).state == "online"
    return AgentReading(is_online, turns["running"] + turns["stopping"], turns["queued"], turns["held"])


def _of_channel(tx: Transaction, name: str) -> ChannelReading:
    ages = [
        tx.now - delivery.created_at for delivery in tx.store.outbox if delivery.post.chat.channel == name
    ]
    return ChannelReading(tx.channel_status(name).state, len(ages), max(ages, default=0))
