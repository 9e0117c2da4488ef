import asyncio

from agw_actors.actors.board.clock import Clock
from agw_actors.actors.board.metrics import Metrics
from agw_actors.actors.board.service import BoardService
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.domain.events import BOARD
from agw_actors.settings.home import Home


class BoardActor:
    """Gives a process to the scheduler of all boards, the clock and the metrics."""

    async def __init__(self, home: Home) -> None:  # type: ignore[misc]
        self._process = Process(BOARD, home)
        self._ledger = LedgerClient(RemoteLedger())
        self._metrics = Metrics(self._ledger, home)
        self._process.run(self._serve())

    def __repr__(self) -> str:
        return self._process.name

    async def call(self, request: bytes) -> bytes:
        return await self._process.answer(self._metrics, request)

    async def _serve(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for service in (
                BoardService(self._ledger, self._process.show),
                Clock(self._ledger),
                self._metrics,
            ):
                tasks.create_task(service.serve())
