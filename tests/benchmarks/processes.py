"""Starting programs, weighing them with all that they start, and ending them."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.gateway import eventually, is_running

REPOSITORY = Path(__file__).parents[2]


class Program:
    """Sees an empty home, and none of the user's keys or proxies."""

    def __init__(self, command: list[str | Path], home: Path, **environment: str) -> None:
        self._log = home / "output.log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                command,
                cwd=home,
                env={"PATH": os.environ["PATH"], "HOME": str(home), **environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.family = Family(self._process.pid)

    def wait_until(self, is_ready) -> None:
        eventually(lambda: is_ready() or self._process.poll() is not None, 120)
        if self._process.poll() is not None:
            raise RuntimeError(f"{self._process.args} stopped:\n{self.output}")

    @property
    def output(self) -> str:
        return self._log.read_text()


@contextmanager
def running(command: list[str | Path], home: Path, **environment: str) -> Iterator[Program]:
    program = Program(command, home, **environment)
    try:
        yield program
    finally:
        program.family.kill()


class Family:
    """A process and all below it."""

    def __init__(self, pid: int) -> None:
        self._head = psutil.Process(pid)

    def members(self) -> list[psutil.Process]:
        """Parents come before their children."""
        return list(filter(is_running, [self._head, *self._head.children(recursive=True)]))

    def megabytes(self) -> float:
        """PSS: a page that several processes share is divided among them."""
        return self._sum(lambda member: member.memory_full_info().pss) / 1e6

    def allocated_megabytes(self) -> float:
        """Resident, without mapped files. Unlike PSS, it does not move with other programs."""
        return self._sum(lambda member: (held := member.memory_info()).rss - held.shared) / 1e6

    def cpu_seconds(self) -> float:
        """User and system time, with that of children that have ended."""
        return self._sum(lambda member: sum(member.cpu_times()[:4]))

    def kill(self) -> None:
        """Frozen, they start nothing new. Killed from below, none is orphaned if this is interrupted."""
        if not is_running(self._head):
            return
        frozen: list[psutil.Process] = []
        while moving := [member for member in self.members() if member not in frozen]:
            for member in moving:
                with suppress(psutil.NoSuchProcess):
                    member.suspend()
            frozen += moving
        for member in reversed(frozen):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        eventually(lambda: not any(map(is_running, frozen)))

    def _sum(self, read) -> float:
        total = 0.0
        for member in self.members():
            with suppress(psutil.NoSuchProcess):
                total += read(member)
        return total


def kill_children() -> None:
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            Family(child.pid).kill()
