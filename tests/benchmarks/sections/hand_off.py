"""How long a board takes from one card's answer to the next card's prompt."""

import re
import time
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import median

from tests.benchmarks import targets
from tests.benchmarks.client import AGENTS, BadTurn, talk
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw, nanobot
from tests.gateway import Gateway, eventually
from tests.ports import free_port
from tests.simulators.model import BENCHMARK_REPLY, Reply, ScriptedModel, newest_message

_CHAIN = 50
_CHAINS = 4
_OTHER_TASKS = 50
_OTHER_CARDS = 20
_AWAY = "away"
_GOAL = re.compile(r"Chain (\w+): (\d+) cards, (\w+) first")


class _Team:
    """The script of all agents. It notes when each card's prompt arrives, and answers it at once."""

    def __init__(self) -> None:
        self.arrivals = defaultdict(list)

    def __call__(self, body) -> Reply:
        now, asked = time.perf_counter(), newest_message(body)
        chain, cards, first = _GOAL.search(asked).groups()
        if "Your card:" in asked:
            self.arrivals[chain].append(now)
            return BENCHMARK_REPLY
        if "Review the results" in asked:
            return Reply("All done.")
        later = (f"- @{AGENTS[n % len(AGENTS)]} step (after #{n})" for n in range(1, int(cards)))
        return Reply("\n".join([f"- @{first} step", *later]))

    def hand_offs(self, chain: str, cards: int) -> list[float]:
        if len(arrivals := self.arrivals[chain]) != cards:
            raise BadTurn(f"chain {chain} ran {len(arrivals)} cards of {cards}")
        return [(second - first) * 1000 for first, second in pairwise(arrivals)]


def measure(stage: Stage) -> list[Figure]:
    stage.say("  nanobot's first token")
    with nanobot.start(stage) as system:
        nanobot_p50 = median([timing for _ in range(7) for timing in talk(system).first_tokens][20:])

    team = _Team()
    with ScriptedModel(team, record=False) as model, agw.start(replace(stage, model_url=model.url)) as system:
        gateway, settings = system.gateway, {"endpoint": model.url, "max_parallel": 32}
        gateway.add_agent("lead", "openai", is_master=True, **settings)
        nowhere = f"http://127.0.0.1:{free_port()}/v1"
        gateway.api("POST", "/api/agents", name=_AWAY, type="openai", **settings | {"endpoint": nowhere})

        stage.say(f"  AGW, chains of {_CHAIN} cards")
        _run_chain(gateway, team, "warmup")
        alone = median(timing for n in range(_CHAINS) for timing in _run_chain(gateway, team, f"alone{n}"))

        stage.say(f"  AGW, beside {_OTHER_TASKS * _OTHER_CARDS:,} open cards")
        others = {f"other{n}": _begin(gateway, f"other{n}", _OTHER_CARDS, _AWAY) for n in range(_OTHER_TASKS)}
        eventually(
            lambda: gateway.api("GET", f"/api/agents/{_AWAY}/config")["status"]["queued"] == _OTHER_TASKS
        )
        beside = median(timing for n in range(_CHAINS) for timing in _run_chain(gateway, team, f"beside{n}"))

        stage.say("  AGW, all those boards at once")
        gateway.api("PUT", f"/api/agents/{_AWAY}", endpoint=model.url)
        for request in others.values():
            _finish(gateway, request)
        crowded = [timing for chain in others for timing in team.hand_offs(chain, _OTHER_CARDS)]
        moments = [moment for chain in others for moment in team.arrivals[chain]]

    return [
        Figure(f"Hand-off on a {_CHAIN}-card chain, p50 (ms)", {"AGW": alone}),
        targets.HAND_OFF.measured(alone / nanobot_p50),
        Figure("Hand-off beside 1,000 open cards in 50 tasks, p50 (ms)", {"AGW": beside}),
        targets.MANY_CARDS.measured(beside / alone),
        Figure("Hand-off while all 50 tasks run flat out, p50 (ms)", {"AGW": median(crowded)}),
        Figure("Cards a second, while they do", {"AGW": len(moments) / (max(moments) - min(moments))}),
    ]


def _run_chain(gateway: Gateway, team: _Team, chain: str) -> list[float]:
    _finish(gateway, _begin(gateway, chain, _CHAIN, AGENTS[0]))
    return team.hand_offs(chain, _CHAIN)


def _begin(gateway: Gateway, chain: str, cards: int, first: str) -> int:
    return gateway.say(f"Chain {chain}: {cards} cards, {first} first", gateway.new_room())


def _finish(gateway: Gateway, request_id: int) -> None:
    expected = {"state": "completed", "waiting": False, "answer": "All done.", "files": [], "changes": []}
    if (outcome := gateway.outcome(request_id)) != expected:
        raise BadTurn(f"a board ended as {outcome}")
