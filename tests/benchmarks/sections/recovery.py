"""How long after its `kill -9` each kind of actor serves again."""

import subprocess
import sys
import time
from contextlib import suppress

import httpx

from tests.benchmarks import targets
from tests.benchmarks.client import AGENTS
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.gateway import Gateway, eventually, is_running
from tests.simulators import acp_agent
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import Reply, ScriptedModel, newest_message

_OWNER = "ou_owner"
_KILLS = 3
_SETTLE_SECONDS = 3


def measure(stage: Stage) -> list[Figure]:
    with FeishuSimulator() as feishu, ScriptedModel(_plan) as model, agw.start(stage) as system:
        gateway = system.gateway
        gateway.add_feishu(feishu, owners=[_OWNER])
        gateway.add_agent("master", "openai", endpoint=model.url, is_master=True)
        gateway.add_agent("program", "acp", command=f"{sys.executable} {acp_agent.__file__}")

        def answered(agent=AGENTS[0]):
            return lambda: _ask(gateway, f"@{agent} Hello.")

        kinds = [
            ("the ledger", "ray::LedgerActor", answered(), 0),
            ("an agent", f"ray::agent:{AGENTS[0]} ", answered(), 0),
            ("an ACP agent", "ray::agent:program ", answered("program"), _import_seconds("acp")),
            ("the board", "ray::board", lambda: _ask(gateway, "Plan.", gateway.new_room()), 0),
            ("the web replica", "ray::ServeReplica:agw", answered(), 0),
            ("a Feishu channel", "ray::channel:feishu", lambda: _chat(feishu), _import_seconds("lark_oapi")),
        ]
        figures = []
        for label, title, use, import_seconds in kinds:
            stage.say(f"  {label}")
            seconds = max(_seconds_after_kill(gateway, title, use) for _ in range(_KILLS))
            figures.append(targets.recovery(label, import_seconds).measured(seconds))
    return figures


def _seconds_after_kill(gateway: Gateway, title: str, use) -> float:
    time.sleep(_SETTLE_SECONDS)
    victim, began = gateway.process_titled(title), time.monotonic()
    victim.kill()
    eventually(lambda: not is_running(victim))
    eventually(use)
    return time.monotonic() - began


def _ask(gateway: Gateway, text: str, room: str = "default") -> bool:
    with suppress(httpx.TransportError):
        return gateway.outcome(gateway.say(text, room))["state"] == "completed"
    return False


def _chat(feishu: FeishuSimulator) -> bool:
    chat = f"oc_{time.monotonic_ns()}"
    feishu.say(chat, _OWNER, f"@{AGENTS[0]} Hello.")
    return eventually(lambda: [seen for seen in feishu.answers(chat) if seen.author and not seen.streaming])


def _plan(body) -> Reply:
    return Reply("Done." if "Review the results" in newest_message(body) else f"- @{AGENTS[0]} Work.")


def _import_seconds(module: str) -> float:
    began = time.monotonic()
    subprocess.run([sys.executable, "-c", f"import {module}"], check=True)
    return time.monotonic() - began
