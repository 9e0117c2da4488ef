from agw_actors.actors.channel.service import ChannelService
from agw_actors.actors.channel.voice_notes import Transcribe
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.domain.events import channel_topic
from agw_actors.settings.home import Home


class ChannelActor:
    """Gives one channel a process."""

    def __init__(self, name: str, home: Home, transcribe: Transcribe) -> None:
        self._process = Process(channel_topic(name), home)
        self._service = ChannelService(name, LedgerClient(RemoteLedger()), self._process.show, transcribe)
        self._process.run(self._service.serve())

    def __repr__(self) -> str:
        return self._process.name

    async def call(self, request: bytes) -> bytes:
        return await self._process.answer(self._service, request)

    async def retire(self) -> None:
        await self._service.retire()
