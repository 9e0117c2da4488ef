"""How many turns end each second while many users write at once."""

from tests.benchmarks import targets
from tests.benchmarks.client import System, talk
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import ANSWERING

_USERS = 32
_WARM_UP_TURNS = 2
_LEAST_SECONDS = 6


def measure(stage: Stage) -> list[Figure]:
    rates = {}
    for name, start in ANSWERING.items():
        stage.say(f"  {name}")
        with start(stage) as system:
            talk(system, users=_USERS, turns=_WARM_UP_TURNS)
            rates[name] = _turns_a_second(system)
    return [
        Figure(f"Turns a second, {_USERS} users", rates),
        targets.THROUGHPUT.measured(rates["AGW"] / rates["nanobot"]),
    ]


def _turns_a_second(system: System) -> float:
    """A faster system does more rounds, not longer ones, so its histories are as long as the others'."""
    turns, seconds = 0, 0.0
    while seconds < _LEAST_SECONDS:
        done = talk(system, users=_USERS)
        turns += len(done.first_tokens)
        seconds += done.seconds
    return turns / seconds
