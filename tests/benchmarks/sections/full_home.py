"""Whether a home with a million messages in a thousand rooms is slower than an empty one."""

import time
from dataclasses import replace
from statistics import median

from agw_actors.settings.home import Home
from tests.benchmarks import targets
from tests.benchmarks.client import talk
from tests.benchmarks.figures import Figure
from tests.benchmarks.long_history import room_id, write_history
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw

_MESSAGES, _ROOMS = 1_000_000, 1_000
_SAMPLED = 30
_CONTEXT = 100  # The small home's rooms hold as much as a prompt or a page takes, and no more.


def measure(stage: Stage) -> list[Figure]:
    """Both gateways run at once and take turns, so that other load meets them alike."""
    small, full = (Home(stage.new_folder() / "agw") for _ in range(2))
    write_history(small, 2 * _SAMPLED * _CONTEXT * 3 // 2, rooms=2 * _SAMPLED)
    write_history(full, _MESSAGES, rooms=_ROOMS)
    starts = []
    for home in (small, full):
        with agw.start(stage, home=home.path) as system:
            starts.append(system.start_seconds)
    with agw.start(stage, home=small.path) as one, agw.start(stage, home=full.path) as other:
        for system in (one, other):
            talk(system)
        rounds = [[_visit(system, number) for system in (one, other)] for number in range(_SAMPLED)]
    figures = _compared("Start to ready", "s", *starts)
    for label in rounds[0][0]:
        figures += _compared(
            label, "ms", *(median(t for pair in rounds for t in pair[side][label]) for side in (0, 1))
        )
    return figures


def _visit(system: agw.Agw, number: int) -> dict[str, list[float]]:
    """Each room is touched for the first time since the start."""
    gateway, began = system.gateway, time.perf_counter()
    gateway.api("GET", f"/api/tasks/{room_id(2 * number)}/messages?limit=51")
    with gateway.socket(room_id(2 * number)):
        opening = (time.perf_counter() - began) * 1_000
    first, *further = talk(replace(system, room=room_id(2 * number + 1))).first_tokens
    return {
        "Opening a room": [opening],
        "First token on coming back": [first],
        "First token after that": further,
    }


def _compared(label: str, unit: str, small: float, full: float) -> list[Figure]:
    return [
        Figure(f"{label}, small home ({unit})", {"AGW": small}),
        Figure(f"{label}, full home ({unit})", {"AGW": full}),
        targets.full_home(label).measured(full / small),
    ]
