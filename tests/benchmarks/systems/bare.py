"""What Ray costs without AGW: its dashboard, one empty Serve replica, and as many empty actors."""

import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass

from tests.benchmarks.client import AGENTS
from tests.benchmarks.processes import REPOSITORY, Family, running
from tests.benchmarks.stage import Stage

_ACTORS = len(AGENTS) + 2  # The ledger and the board.


@dataclass(frozen=True)
class Bare:
    family: Family
    start_seconds: float


@contextmanager
def start(stage: Stage):
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(prefix="agw-", dir="/tmp") as scratch:
        command = [sys.executable, "-m", "tests.benchmarks.bare_ray", scratch, str(_ACTORS)]
        began = time.monotonic()
        with running(command, stage.new_folder(), PYTHONPATH=str(REPOSITORY)) as program:
            program.wait_until(lambda: "Bare Ray is ready" in program.output)
            yield Bare(program.family, time.monotonic() - began)
