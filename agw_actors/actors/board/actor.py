from agw_actors.actors.board.service import BoardService
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.ledger.remote import RemoteLedger
from agw_actors.actors.process import Process
from agw_actors.domain.events import BOARD
from agw_actors.settings.home import Home


class BoardActor:
    """Gives the scheduler of all boards a process."""

    async def __init__(self, home: Home) -> None:  # type: ignore[misc]
        self._process = Process(BOARD, home)
        self._process.run(BoardService(LedgerClient(RemoteLedger()), self._process.show).serve())

    def __repr__(self) -> str:
        return self._process.name
