"""How long the quick commands take, from their start to their exit."""

import subprocess
import sys
import time
from statistics import median

from tests.benchmarks import targets
from tests.benchmarks.client import AGENTS
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.gateway import AGW

_ROUNDS = 11
_BARE = [sys.executable, "-c", "import typer; typer.run(lambda: None)"]


def measure(stage: Stage) -> list[Figure]:
    with agw.start(stage) as system:
        home = ["--home", system.gateway.home]
        commands = {
            "bare": _BARE,
            "agw --version": [AGW, "--version"],
            "agw status": [AGW, "status", *home],
            "agw chat": [AGW, "chat", *home, f"@{AGENTS[0]} hello"],
            "agw agent list": [AGW, "agent", "list", *home],
        }
        rounds = [
            {name: _milliseconds(command) for name, command in commands.items()} for _ in range(_ROUNDS)
        ]
    bare, *others = (median(each[name] for each in rounds) for name in commands)
    return [
        Figure(f"`{name}` (ms)", {"Bare": bare, "AGW": taken}, targets.quick_command(bare))
        for name, taken in zip(list(commands)[1:], others, strict=True)
    ]


def _milliseconds(command: list) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - began) * 1_000
