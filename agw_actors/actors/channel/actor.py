from agw_actors.actors.calls import gateway_name
from agw_actors.actors.channel.service import ChannelService
from agw_actors.actors.channel.voice_notes import Transcribe
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.domain.events import channel_topic
from agw_actors.domain.nodes import Node
from agw_actors.settings.machine import Machine, machine_of


class ChannelActor:
    """Gives one channel a process."""

    def __init__(self, name: str, node: Node, head: Machine, transcribe: Transcribe) -> None:
        machine, ledger = machine_of(node, head, gateway_name()), LedgerClient(RemoteLedger())
        self._process = Process(channel_topic(name), machine.home)
        self._service = ChannelService(name, ledger, self._process.show, transcribe, machine)
        self._process.run(self._service.serve())

    def __repr__(self) -> str:
        return self._process.name

    async def call(self, request: bytes) -> bytes:
        return await self._process.answer(self._service, request)

    async def retire(self) -> None:
        await self._service.retire()
