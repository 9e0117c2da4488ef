from contextlib import suppress
from pathlib import Path

from agw_actors.actors import shortcut
from agw_actors.actors.calls import answer, this_node_id
from agw_actors.actors.ledger.service import Ledger
from agw_actors.actors.process import Process
from agw_actors.domain.errors import Refused
from agw_actors.settings.config import Config, ConfigFile


class LedgerActor:
    """Gives the ledger a process. `RemoteLedger` is the other end."""

    def __init__(self, config_file: ConfigFile, config: Config, started_at: float, scratch: Path) -> None:
        # Nothing here may raise, or Ray would never restart the actor. The database opens on first use.
        self._process = Process("ledger", config_file.home)
        with suppress(Refused, OSError):
            config = config_file.load()  # After a restart, it may be newer than the one handed in.
        self._ledger = Ledger(config_file, config, started_at)
        self._entrance = shortcut.Entrance(scratch / "ledger.sock")
        self._process.run(shortcut.serve(self._entrance, self.call))

    def __repr__(self) -> str:
        return "ledger"

    async def call(self, request: bytes) -> bytes:
        return await answer(self._ledger, request)

    async def entrance_for(self, node_id: str) -> shortcut.Entrance | None:
        return self._entrance if node_id == this_node_id() else None
