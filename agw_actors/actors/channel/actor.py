from agw_actors.actors.channel.service import ChannelService
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.domain.events import channel_topic
from agw_actors.settings.home import Home


class ChannelActor:
    """Gives one channel a process."""

    def __init__(self, name: str, home: Home) -> None:
        self._process = Process(channel_topic(name), home)
        self._process.run(ChannelService(name, LedgerClient(RemoteLedger()), self._process.show).serve())

    def __repr__(self) -> str:
        return self._process.name

    async def retire(self) -> None:
        """A channel has nothing to wind up: what it has not sent is in the outbox."""
