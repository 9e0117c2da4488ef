from agw_actors.actors.agent.link import Machine
from agw_actors.actors.agent.service import AgentService
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.domain.events import agent_topic
from agw_actors.settings.home import Home


class AgentActor:
    """Gives one agent a process."""

    def __init__(self, name: str, home: Home, environment: dict[str, str]) -> None:
        self._process = Process(agent_topic(name), home)
        self._service = AgentService(
            name, LedgerClient(RemoteLedger()), Machine(home, environment), self._process.show
        )
        self._process.run(self._service.serve())

    def __repr__(self) -> str:
        return self._process.name

    async def call(self, request: bytes) -> bytes:
        return await self._process.answer(self._service.console, request)

    async def retire(self) -> None:
        await self._service.retire()
