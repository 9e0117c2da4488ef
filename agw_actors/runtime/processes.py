"""No orphans: what a gateway starts is recorded, and ended by it, its sweeper or its successor."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from agw_actors.settings.home import Home, read_json, write_json
from agw_actors.settings.process_tree import PROGRAM_RECORDS, ProcessTree, end_recorded, is_alive
from agw_actors.settings.running import exclusive_use

# A shell takes next to no memory while it waits for its input to be closed, which happens however AGW ends.
_SWEEPER = f'read nothing; exec "$0" -P -m {__name__} "$1"'
_WATCH_SECONDS = 1
VITAL = ("raylet", "gcs_server")


class Offspring:
    """The processes below this one, the agents' programs, and the folder for sockets and Ray's logs."""

    def __init__(self, home: Home) -> None:
        self._home = home
        record = read_json(home.processes)
        self._tree = ProcessTree(record.get("processes", {}))
        self._scratch: str | None = record.get("scratch")
        self._tree.known.pop(str(os.getpid()), None)  # The sweeper is on record itself.

    def begin(self) -> Path:
        """Comes before Ray starts, and gives the folder."""
        self._sweeper = subprocess.Popen(
            ["/bin/sh", "-c", _SWEEPER, sys.executable, self._home.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        # Not in the home, nor in macOS's own temporary folder: a socket's path has about 100 bytes at most.
        self._scratch = tempfile.mkdtemp(prefix="agw-", dir="/tmp")
        self.record()
        # Ray opens its folder to every user, so that lies within the private one.
        (inner := Path(self._scratch) / "ray").mkdir()
        return inner

    def record(self) -> None:
        self._add_children()
        self._tree.refresh()
        with suppress(OSError):  # A full disk must not stop the gateway.
            write_json(self._home.processes, {"processes": self._tree.known, "scratch": self._scratch})

    def end(self) -> None:
        """Nothing is lost by killing them: the ledger is closed, or else it recovers from its log."""
        self._add_children()
        self._tree.end()
        self._add_starting_workers()
        self._tree.end()
        for record in _program_records(self._home):  # Last, when no agent is left to start another.
            end_recorded(record)
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch = None
        self._home.processes.unlink(missing_ok=True)

    async def ray_has_died(self) -> str:
        """Ray restarts its actors, but not itself. Gives the name of the process."""
        children = psutil.Process().children(recursive=True)
        vital = {child: name for child in children if (name := _name_of(child)) in VITAL}
        while not (dead := [name for process, name in vital.items() if not is_alive(process)]):
            await asyncio.sleep(_WATCH_SECONDS)
        return dead[0]

    def _add_children(self) -> None:
        for child in psutil.Process().children():
            self._tree.add(child)

    def _add_starting_workers(self) -> None:
        """One whose raylet dies while it starts has no parent to be found by, and may wait for ever."""
        for process in psutil.process_iter(["cmdline"]) if self._scratch else ():
            arguments = process.info["cmdline"] or ()
            if any(argument.startswith(f"--raylet-name={self._scratch}/") for argument in arguments):
                self._tree.add(process)


def end_leftovers(home: Home) -> None:
    """Those of a gateway that was killed."""
    if home.processes.exists() or _program_records(home):
        with exclusive_use(home, patience=1):
            Offspring(home).end()


def _program_records(home: Home) -> list[Path]:
    return list(home.path.glob(f"agents/*/{PROGRAM_RECORDS}/*.json"))


def _name_of(process: psutil.Process) -> str:
    with suppress(psutil.Error):
        return process.name()
    return ""


if __name__ == "__main__":  # The sweeper. It needs no lock: a successor ends it before it starts anything.
    Offspring(Home(Path(sys.argv[1]))).end()
