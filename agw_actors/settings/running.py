"""How a command finds out whether a home's gateway runs, and where."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from filelock import FileLock, Timeout

from agw_actors.domain.errors import Conflict
from agw_actors.settings.home import Home, read_json, write_json


@dataclass(frozen=True)
class Running:
    pid: int
    url: str
    ready: bool = False
    node: str = ""  # Its name, if it is `agw join` that runs. `url` is then the cluster's address.

    def record(self, home: Home) -> None:
        write_json(home.gateway, asdict(self))


class AlreadyRunning(Conflict):
    pass


@contextmanager
def exclusive_use(home: Home, patience: float = 0) -> Iterator[None]:
    """The system lets go of the lock however its holder ends."""
    home.create()
    lock = FileLock(home.lock)
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        record = read_json(home.gateway)
        where = f" at {record['url']} (process {record['pid']})" if record else ""
        raise AlreadyRunning(f"AGW is already running on {home.path}{where}. `agw down` stops it.") from None
    try:
        home.gateway.unlink(missing_ok=True)  # A killed gateway leaves its record behind.
        yield
    finally:
        lock.release()


def running_gateway(home: Home) -> Running | None:
    if (running := running_on(home)) and running.node:
        raise Conflict(f"This machine is the node {running.node} of {running.url}. Run this on the head.")
    return running


def running_on(home: Home) -> Running | None:
    """A gateway, or a node of one."""
    if not home.gateway.exists():
        return None
    try:
        with exclusive_use(home):
            return None
    except AlreadyRunning:
        record = read_json(home.gateway)
        return Running(**record) if record else None
