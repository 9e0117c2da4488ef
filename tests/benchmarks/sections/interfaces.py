"""A short and a long answer through each way in, and Guardian's workflow through MCP."""

import asyncio
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median

from mcp import Client, StdioServerParameters

from tests.benchmarks.essays import ENDING, essay_model, to_console, to_socket
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.gateway import AGW, Gateway
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.telegram import TelegramSimulator
from tests.simulators.wecom import WecomSimulator
from tests.simulators.weixin import WeixinSimulator
from tests.workspaces import fill

_SIZES = {"100 bytes": 100, "10 KB": 10_000}
_FILES = (1, 100)
_ROUNDS = 7
_REST_SECONDS = 0.3  # Longer than the pause that a channel keeps between two posts to a chat.
_PATIENCE = 60
_PLATFORMS = {
    "Feishu": (FeishuSimulator, "ou_owner"),
    "Telegram": (partial(TelegramSimulator, posts_a_minute=1_200), "11"),
    "WeCom": (partial(WecomSimulator, posts_an_hour=100_000), "owner"),
    "WeChat": (WeixinSimulator, "owner@im.wechat"),
}


def measure(stage: Stage) -> list[Figure]:
    figures = []
    with essay_model() as model, agw.start(stage) as system:
        gateway = system.gateway
        gateway.add_agent("author", "openai", endpoint=model.url)
        gateway.add_agent("keeper", "openai", endpoint=model.url, session_field="user")
        ways = {"WebSocket": to_socket, "HTTP": _over_http, "SSE": to_console, "`agw chat`": _to_terminal}
        for name, answer in ways.items():
            figures += _timed(stage, name, partial(answer, gateway))
        for name, (start, owner) in _PLATFORMS.items():
            with start() as simulator, _connected(gateway, simulator, owner):
                figures += _timed(stage, name, partial(_to_chat, simulator, owner))
    return figures + [
        Figure(f"MCP: a workflow that saves {files} of 100 files, p50 (ms)", {"AGW": milliseconds})
        for files, milliseconds in asyncio.run(_workflows(stage)).items()
    ]


def _timed(stage: Stage, way: str, answer: Callable[[int], float]) -> list[Figure]:
    def rested(size: int) -> float:
        time.sleep(_REST_SECONDS)
        return answer(size) * 1_000

    stage.say(f"  {way}")
    return [
        Figure(f"{way}: an answer of {label}, p50 (ms)", {"AGW": median(map(rested, [size] * _ROUNDS))})
        for label, size in _SIZES.items()
    ]


def _over_http(gateway: Gateway, size: int) -> float:
    room, began = gateway.new_room(), time.perf_counter()
    assert len(gateway.outcome(gateway.say(f"@author {size}", room))["answer"]) == size
    return time.perf_counter() - began


def _to_terminal(gateway: Gateway, size: int) -> float:
    began = time.perf_counter()
    assert ENDING in gateway.agw("chat", f"@author {size}").stdout
    return time.perf_counter() - began


@contextmanager
def _connected(gateway: Gateway, simulator, owner: str) -> Iterator[None]:
    name = simulator.settings["type"]
    gateway.api("POST", "/api/channels", name=name, owners=[owner], **simulator.settings)
    gateway.wait_for("channels", name, "connected")
    yield
    gateway.api("DELETE", f"/api/channels/{name}")


def _to_chat(simulator, owner: str, size: int) -> float:
    def endings() -> int:
        return sum(seen.text.endswith(ENDING) for seen in simulator.answers(owner))

    before, began = endings(), time.perf_counter()
    simulator.say(owner, owner, f"@author {size}")
    while endings() == before:
        assert time.perf_counter() - began < _PATIENCE
        time.sleep(0.002)
    return time.perf_counter() - began


async def _workflows(stage: Stage) -> dict[int, float]:
    names = [f"src/module{number}.py" for number in range(max(_FILES))]
    project = fill(stage.new_folder(), {name: f"# {name}\n" * 200 for name in names})
    server = StdioServerParameters(
        command=AGW, args=["guardian", "mcp"], env={"HOME": str(stage.new_folder())}
    )
    asked = {"workspaceRoot": str(project), "proposedAction": "Tidy the code", "allowWrites": True}

    async def workflow(client: Client, files: int) -> float:
        began = time.perf_counter()
        result = await client.call_tool("guardian_run_workflow", asked | {"files": names[:files]})
        assert json.loads(result.content[0].text)["decision"]["restoreArgs"]
        return (time.perf_counter() - began) * 1_000

    async with Client(server) as client:
        return {files: median([await workflow(client, files) for _ in range(_ROUNDS)]) for files in _FILES}
