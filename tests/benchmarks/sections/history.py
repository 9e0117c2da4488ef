"""Whether AGW slows down as a room's history grows."""

from statistics import median

from agw_actors.domain.limits import Limits
from tests.benchmarks import targets
from tests.benchmarks.client import talk
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw

_TURNS = 2_000
_SAMPLE = 200
# From here on the context window is full, so every prompt has the same size.
_TURNS_TO_FILL = Limits().context_messages // 2


def measure(stage: Stage) -> list[Figure]:
    stage.say(f"  AGW, {_TURNS:,} turns in one room")
    with agw.start(stage) as system:
        talk(system, turns=_TURNS_TO_FILL)  # A cold start would flatter the later turns.
        timings = talk(system, turns=_TURNS).first_tokens
    short, long = median(timings[_TURNS_TO_FILL:][:_SAMPLE]), median(timings[-_SAMPLE:])
    return [
        Figure("First token, context just full, p50 (ms)", {"AGW": short}),
        Figure(f"First token, near turn {_TURNS:,}, p50 (ms)", {"AGW": long}),
        targets.LONG_HISTORY.measured(long / short),
    ]
