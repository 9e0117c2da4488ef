"""How long a start takes, and what a system uses while nobody writes."""

import time

from tests.benchmarks import targets
from tests.benchmarks.client import AGENTS, talk
from tests.benchmarks.figures import Figure
from tests.benchmarks.processes import Family
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw, bare, nanobot

_SETTLE_SECONDS = 3
_IDLE_SECONDS = 5
_FURTHER_AGENTS = 4


def measure(stage: Stage) -> list[Figure]:
    start, memory, cpu = {}, {}, {}

    def weigh(name, system):
        start[name] = system.start_seconds
        time.sleep(_SETTLE_SECONDS)
        cpu[name] = _percent_of_a_core(system.family)
        memory[name] = system.family.megabytes()

    stage.say("  nanobot")
    with nanobot.start(stage) as system:
        talk(system, users=len(AGENTS), turns=1)  # Some code is loaded only on first use.
        weigh("nanobot", system)
    stage.say("  Bare")
    with bare.start(stage) as system:
        weigh("Bare", system)
    stage.say("  AGW")
    with agw.start(stage) as system:
        talk(system, users=len(AGENTS), turns=1)
        weigh("AGW", system)
        stage.say(f"  AGW, {_FURTHER_AGENTS} more agents")
        further_agent = _megabytes_per_further_agent(stage, system)

    return [
        Figure("Start to ready (s)", start),
        targets.START.measured(start["AGW"] / start["Bare"]),
        Figure("Idle memory, PSS (MB)", memory),
        targets.IDLE_MEMORY.measured(memory["AGW"] / memory["Bare"]),
        targets.FURTHER_AGENT.measured(further_agent),
        Figure("Idle CPU (% of a core)", cpu),
    ]


def _percent_of_a_core(family: Family) -> float:
    used, began = family.cpu_seconds(), time.monotonic()
    time.sleep(_IDLE_SECONDS)
    return 100 * (family.cpu_seconds() - used) / (time.monotonic() - began)


def _megabytes_per_further_agent(stage: Stage, system: agw.Agw) -> float:
    before = system.family.megabytes()
    for number in range(_FURTHER_AGENTS):
        system.gateway.add_agent(**agw.agent_settings(stage, f"further{number}"))
    time.sleep(_SETTLE_SECONDS)
    return (system.family.megabytes() - before) / _FURTHER_AGENTS
