"""How fast a burst of Feishu's events is acknowledged, and how many API calls an answer costs."""

import gc
from statistics import median, quantiles

from tests.benchmarks import targets
from tests.benchmarks.client import AGENTS
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.gateway import Gateway, eventually
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import Reply, ScriptedModel

_OWNER = "ou_owner"
_EVENTS, _CHATS, _BURSTS = 200, 20, 3
_STREAM_SECONDS = 10


def measure(stage: Stage) -> list[Figure]:
    slow = Reply("word " * 100, chunks=100, pause=_STREAM_SECONDS / 100)
    with FeishuSimulator() as feishu, ScriptedModel(lambda _: slow) as model, agw.start(stage) as system:
        gc.freeze()  # The simulator shares this process with the SDK, and must not stall.
        gateway = system.gateway
        gateway.add_feishu(feishu, owners=[_OWNER])
        gateway.add_agent("slow", "openai", endpoint=model.url)
        _calls_for(gateway, feishu, f"@{AGENTS[0]} Hello.")  # It learns the names.
        quick = _calls_for(gateway, feishu, f"@{AGENTS[0]} Hello.")
        streamed = _calls_for(gateway, feishu, "@slow Hello.")
        stage.say(f"  {_BURSTS} bursts of {_EVENTS} events")
        bursts = [_burst(gateway, feishu) for _ in range(_BURSTS)]
    return [
        Figure("Feishu acknowledgement in a burst, p50 (ms)", {"AGW": max(map(median, bursts))}),
        targets.ACKNOWLEDGEMENT.measured(max(quantiles(burst, n=100)[-1] for burst in bursts)),
        Figure("Feishu calls for a quick answer", {"AGW": quick}),
        Figure(f"Feishu calls for an answer that streams for {_STREAM_SECONDS} s", {"AGW": streamed}),
    ]


def _burst(gateway: Gateway, feishu: FeishuSimulator) -> list[float]:
    before = len(feishu.acks())
    for number in range(_EVENTS):
        feishu.say(f"oc_{number % _CHATS}", _OWNER, f"@{AGENTS[number % len(AGENTS)]} Message {number}.")
    _wait_for_rest(gateway, feishu)
    acks = feishu.acks()[before:]
    if [(ack.code, ack.in_time) for ack in acks] != [(200, True)] * _EVENTS:
        raise RuntimeError("Not every event was acknowledged at its first delivery.")
    return [ack.seconds * 1000 for ack in acks]


def _calls_for(gateway: Gateway, feishu: FeishuSimulator, text: str) -> int:
    before = feishu.api_calls().total()
    feishu.say("oc_calls", _OWNER, text)
    _wait_for_rest(gateway, feishu)
    return feishu.api_calls().total() - before


def _wait_for_rest(gateway: Gateway, feishu: FeishuSimulator) -> None:
    eventually(lambda: not feishu.undelivered())
    eventually(gateway.is_at_rest)
