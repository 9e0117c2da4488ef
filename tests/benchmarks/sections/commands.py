"""How long the quick commands take, from their start to their exit."""

import subprocess
import sys
from statistics import median

from tests.benchmarks import targets
from tests.benchmarks.client import AGENTS
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.benchmarks.timing import milliseconds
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
            {name: milliseconds(_run, command) for name, command in commands.items()} for _ in range(_ROUNDS)
        ]
    bare, *others = (median(each[name] for each in rounds) for name in commands)
    return [
        Figure(f"`{name}` (ms)", {"Bare": bare, "AGW": taken}, targets.quick_command(bare))
        for name, taken in zip(list(commands)[1:], others, strict=True)
    ]


def _run(command: list) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
