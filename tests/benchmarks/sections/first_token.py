"""How long one user waits for the first text of an answer."""

from statistics import median, quantiles

from tests.benchmarks import targets
from tests.benchmarks.client import System, talk
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import ANSWERING

_WARM_UP_ROOMS = 2
_ROOMS = 20


def measure(stage: Stage) -> list[Figure]:
    p50, p99 = {}, {}
    for name, start in ANSWERING.items():
        stage.say(f"  {name}")
        with start(stage) as system:
            _first_tokens(system, _WARM_UP_ROOMS)
            timings = _first_tokens(system, _ROOMS)
        p50[name] = median(timings)
        p99[name] = quantiles(timings, n=100, method="inclusive")[-1]
    added = {name: p50[name] - p50["Model"] for name in ("nanobot", "AGW")}
    return [
        Figure("First token, one user, p50 (ms)", p50),
        Figure("First token, one user, p99 (ms)", p99),
        Figure("Added to the direct call, p50 (ms)", added),
        targets.FIRST_TOKEN.measured(p50["nanobot"] / p50["AGW"]),
    ]


def _first_tokens(system: System, rooms: int) -> list[float]:
    return [timing for _ in range(rooms) for timing in talk(system).first_tokens]
