"""Processes known by id and start time, so that a later process can end them, and no others."""

import signal
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from agw_actors.settings.home import read_json

PROGRAM_RECORDS = "programs"  # In an agent's folder: a file for each program that it has running.


class ProcessTree:
    def __init__(self, known: Mapping[str, float]) -> None:
        self.known = dict(known)  # Process id to start time.

    def add(self, process: psutil.Process) -> None:
        with suppress(psutil.Error):
            self.known[str(process.pid)] = process.create_time()

    def refresh(self) -> list[psutil.Process]:
        """Those that are alive, with their descendants, who are then known even if their parent dies."""
        found: set[psutil.Process] = set()
        for pid, started in self.known.items():
            with suppress(psutil.Error):
                # The id may be another program's by now.
                if (process := psutil.Process(int(pid))) not in found and process.create_time() == started:
                    found.update([process, *process.children(recursive=True)])
        alive = {}
        for process in found:
            with suppress(psutil.Error):
                if is_alive(process):
                    alive[process] = process.create_time()
        oldest_first = sorted(alive, key=lambda process: (alive[process], process.pid))
        self.known = {str(process.pid): alive[process] for process in oldest_first}
        return oldest_first

    def end(self) -> None:
        """Freezes all first: a child that is started just before its parent dies could not be found."""
        frozen = {psutil.Process()}  # This one may be among them, and must go on.
        while moving := [process for process in self.refresh() if process not in frozen]:
            frozen.update(moving)
            if not _send(signal.SIGSTOP, moving):
                break
        while _send(signal.SIGKILL, reversed(self.refresh())):
            pass


def _send(number: signal.Signals, processes: Iterable[psutil.Process]) -> bool:
    """Whether it reached any. What an agent ran with sudo, for one, is out of reach."""
    has_reached = False
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(number)
            has_reached = True
    return has_reached


def is_alive(process: psutil.Process) -> bool:
    """It reads as a zombie once its main thread is gone, but its last thread holds its ports and locks."""
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    return False


def end_recorded(record: Path) -> None:
    ProcessTree(read_json(record)).end()
    record.unlink(missing_ok=True)
