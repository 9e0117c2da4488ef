from agw_actors.actors.agent.service import AgentService
from agw_actors.actors.calls import gateway_name
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.domain.events import agent_topic
from agw_actors.domain.nodes import Node
from agw_actors.settings.machine import Machine, machine_of


class AgentActor:
    """Gives one agent a process."""

    def __init__(self, name: str, node: Node, head: Machine) -> None:
        machine = machine_of(node, head, gateway_name())
        self._process = Process(agent_topic(name), machine.home)
        self._service = AgentService(name, LedgerClient(RemoteLedger()), machine, self._process.show)
        self._process.run(self._service.serve())

    def __repr__(self) -> str:
        return self._process.name

    async def call(self, request: bytes) -> bytes:
        return await self._process.answer(self._service.console, request)

    async def retire(self) -> None:
        await self._service.retire()
