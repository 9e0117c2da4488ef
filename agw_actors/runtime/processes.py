"""No orphans: what a gateway starts is recorded, and ended by it or else by its successor."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from agw_actors.settings.home import Home, read_json, write_json
from agw_actors.settings.running import exclusive_use


class Offspring:
    """The processes below this one, and the folder of Ray's sockets and logs."""

    def __init__(self, home: Home) -> None:
        self._home = home
        record = read_json(home.processes)
        self._known: dict[str, float] = record.get("processes", {})  # Process id to start time.
        self._scratch: str | None = record.get("scratch")

    def make_scratch(self) -> Path:
        # Not in the home, nor in macOS's own temporary folder: a socket's path has about 100 bytes at most.
        self._scratch = tempfile.mkdtemp(prefix="agw-", dir="/tmp")
        self.record()
        return Path(self._scratch)

    def record(self) -> None:
        self._known = {str(process.pid): started for process, started in self._alive().items()}
        with suppress(OSError):  # A full disk must not stop the gateway.
            write_json(self._home.processes, {"processes": self._known, "scratch": self._scratch})

    def end(self) -> None:
        """Nothing is lost by killing them: the ledger is closed, or else it recovers from its log."""
        while alive := self._alive():  # Until it is dead, Ray starts new workers.
            self._known = {str(process.pid): started for process, started in alive.items()}
            for process in alive:
                with suppress(psutil.Error):
                    process.kill()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        self._known, self._scratch = {}, None
        self._home.processes.unlink(missing_ok=True)

    def _alive(self) -> dict[psutil.Process, float]:
        found = psutil.Process().children(recursive=True)
        for pid, started in self._known.items():
            with suppress(psutil.Error):
                # The id may be another program's by now.
                if (process := psutil.Process(int(pid))) not in found and process.create_time() == started:
                    found += [process, *process.children(recursive=True)]
        alive = {}
        for process in found:
            with suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE:
                    alive[process] = process.create_time()
        return alive


def end_leftovers(home: Home) -> None:
    """Those of a gateway that was killed."""
    if home.processes.exists():
        with exclusive_use(home, patience=1):
            Offspring(home).end()
