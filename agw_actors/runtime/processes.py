"""No orphans: what a gateway starts is recorded, and ended by it or else by its successor."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from agw_actors.settings.home import Home, read_json, write_json
from agw_actors.settings.process_tree import PROGRAM_RECORDS, ProcessTree, end_recorded
from agw_actors.settings.running import exclusive_use


class Offspring:
    """The processes below this one, the agents' programs, and the folder of Ray's sockets and logs."""

    def __init__(self, home: Home) -> None:
        self._home = home
        record = read_json(home.processes)
        self._tree = ProcessTree(record.get("processes", {}))
        self._scratch: str | None = record.get("scratch")

    def make_scratch(self) -> Path:
        # Not in the home, nor in macOS's own temporary folder: a socket's path has about 100 bytes at most.
        self._scratch = tempfile.mkdtemp(prefix="agw-", dir="/tmp")
        self.record()
        return Path(self._scratch)

    def record(self) -> None:
        self._add_children()
        self._tree.refresh()
        with suppress(OSError):  # A full disk must not stop the gateway.
            write_json(self._home.processes, {"processes": self._tree.known, "scratch": self._scratch})

    def end(self) -> None:
        """Nothing is lost by killing them: the ledger is closed, or else it recovers from its log."""
        self._add_children()
        self._tree.end()
        for record in _program_records(self._home):  # Last, when no agent is left to start another.
            end_recorded(record)
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch = None
        self._home.processes.unlink(missing_ok=True)

    def _add_children(self) -> None:
        for child in psutil.Process().children():
            self._tree.add(child)


def end_leftovers(home: Home) -> None:
    """Those of a gateway that was killed."""
    if home.processes.exists() or _program_records(home):
        with exclusive_use(home, patience=1):
            Offspring(home).end()


def _program_records(home: Home) -> list[Path]:
    return list(home.path.glob(f"agents/*/{PROGRAM_RECORDS}/*.json"))
