"""Half an hour of steady talk: whether memory, logs or latency grow."""

import json
from pathlib import Path
from statistics import quantiles

from tests.benchmarks import targets
from tests.benchmarks.client import talk_steadily
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw

_USERS, _TURNS_A_SECOND = 8, 20
_SPELLS, _SPELL_SECONDS = 6, 300


def measure(stage: Stage) -> list[Figure]:
    memory, logs, p99 = [], [], []
    with agw.start(stage) as system:
        scratch = Path(json.loads((system.gateway.home / "run/processes.json").read_text())["scratch"])

        def take_stock(first_tokens: list[float]) -> None:
            memory.append(system.family.allocated_megabytes())
            logs.append(sum(path.stat().st_size for path in scratch.glob("ray/session_2*/logs/**/*")) / 1e6)
            p99.append(quantiles(first_tokens, n=100)[-1])
            stage.say(f"  {memory[-1]:,.0f} MB, logs {logs[-1]:.1f} MB, p99 {p99[-1]:.1f} ms")

        talk_steadily(
            system,
            take_stock,
            users=_USERS,
            pause=_USERS / _TURNS_A_SECOND,
            spells=[_SPELL_SECONDS] * _SPELLS,
        )
    minutes = [f"minute {(spell + 1) * _SPELL_SECONDS // 60}" for spell in range(_SPELLS)]
    return [
        *(Figure(f"Memory at {minutes[at]} (MB)", {"AGW": memory[at]}) for at in (1, -1)),
        targets.STEADY_MEMORY.measured(memory[-1] / memory[1]),
        Figure(f"Ray's logs at {minutes[1]} (MB)", {"AGW": logs[1]}),
        targets.STEADY_LOGS.measured(logs[-1]),
        *(Figure(f"First token up to {minutes[at]}, p99 (ms)", {"AGW": p99[at]}) for at in (1, -1)),
        targets.STEADY_LATENCY.measured(p99[-1] / p99[1]),
    ]
