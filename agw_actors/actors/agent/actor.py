from agw_actors.actors.agent.service import AgentService
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.domain.events import agent_topic
from agw_actors.settings.home import Home


class AgentActor:
    """Gives one agent a process."""

    def __init__(self, name: str, home: Home) -> None:
        self._process = Process(agent_topic(name), home)
        self._service = AgentService(name, LedgerClient(RemoteLedger()), self._process.show)
        self._process.run(self._service.serve())

    def __repr__(self) -> str:
        return self._process.name

    async def retire(self) -> None:
        await self._service.retire()
