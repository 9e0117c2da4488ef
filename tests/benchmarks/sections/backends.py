"""How much time AGW adds to a warm turn of each real backend."""

from statistics import median

from tests.benchmarks import targets
from tests.benchmarks.client import System, alternate
from tests.benchmarks.figures import Column, Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import BACKENDS, agw
from tests.peers.opencode import opencode_environment

_WARM_UP_TURNS = 5
_ROOMS = 3


def measure(stage: Stage) -> list[Figure]:
    turns = {}
    with agw.start(stage, **opencode_environment(stage.model)) as through_agw:
        for name, start in BACKENDS.items():
            stage.say(f"  {name}")
            with start(stage) as direct, through_agw.agent(name, direct.agent_settings):
                turns[name] = _warm_turns({"Direct": direct, "AGW": through_agw}, name)
    figures = []
    for name, p50 in turns.items():
        target = targets.added_to_turn(name, p50["Direct"], nanobot_turn=turns["nanobot"]["Direct"])
        figures += [Figure(f"Warm turn, {name}, p50 (ms)", p50), target.measured(p50["AGW"] - p50["Direct"])]
    return figures


def _warm_turns(ways: dict[Column, System], agent: str) -> dict[Column, float]:
    alternate(ways, agent, turns=_WARM_UP_TURNS)
    rooms = [alternate(ways, agent) for _ in range(_ROOMS)]
    # A room's first turn is not warm: it sets the session up.
    return {way: median(timing for room in rooms for timing in room[way][1:]) for way in ways}
