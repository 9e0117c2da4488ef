"""Whether an answer of 1 MB in 100,000 deltas costs more, for each byte, than one a tenth as long."""

import time

from playwright.sync_api import expect, sync_playwright

from tests.benchmarks import targets
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.browser.chromium import launch
from tests.browser.tab import Tab
from tests.gateway import Gateway, eventually
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import Reply, ScriptedModel, newest_message

_OWNER = "ou_owner"
_PARAGRAPH = "Some **bold** words and `code`, in a sentence that goes on for a while. " * 2 + "And more.\n\n"
_SIZES = (100_000, 1_000_000)
_DELTA = 10
_AT_ONCE = 1e-6  # Each delta is still a write of its own.


def measure(stage: Stage) -> list[Figure]:
    with (
        ScriptedModel(_reply, record=False) as model,
        FeishuSimulator() as feishu,
        agw.start(stage) as system,
        sync_playwright() as playwright,
    ):
        gateway = system.gateway
        gateway.add_agent("author", "openai", endpoint=model.url)
        gateway.add_feishu(feishu, owners=[_OWNER])
        tab = Tab(launch(playwright.chromium).new_page(base_url=gateway.url, locale="en-US"))
        tab.page.goto("/")
        tab.log_in()
        ways = {
            "a socket": lambda size: _to_socket(gateway, size),
            "the browser": lambda size: _to_browser(gateway, tab, size),
            "Feishu": lambda size: _to_feishu(gateway, feishu, size),
        }
        figures = []
        for name, answer in ways.items():
            stage.say(f"  to {name}")
            _, short, long = map(answer, (1_000, *_SIZES))
            figures += [
                Figure(f"An answer of 100 KB to {name} (s)", {"AGW": short}),
                Figure(f"An answer of 1 MB to {name} (s)", {"AGW": long}),
                targets.long_answer(name).measured(long / short / 10),
            ]
    return figures


def _reply(body: dict) -> Reply:
    size = int(newest_message(body).split()[-1])
    text = (_PARAGRAPH * (size // len(_PARAGRAPH) + 1))[: size - 8] + " The end"
    return Reply(text, chunks=size // _DELTA, pause=_AT_ONCE)


def _to_socket(gateway: Gateway, size: int) -> float:
    with gateway.socket(room := gateway.new_room()) as socket:
        began = time.perf_counter()
        gateway.say(f"@author {size}", room)
        assert len(socket.until("log", sender="author")["data"]["content"]) == size
        return time.perf_counter() - began


def _to_browser(gateway: Gateway, tab: Tab, size: int) -> float:
    room = gateway.api("POST", "/api/tasks", name=f"Answer of {size}")
    tab.open(f"/rooms/{room['id']}")
    expect(tab.title).to_have_text(room["name"])
    expect(tab.transcript).to_be_visible()
    began = time.perf_counter()
    gateway.say(f"@author {size}", room["id"])
    stored = "document.querySelector('article[aria-label=author][aria-busy=false]')"
    tab.page.wait_for_function(f"() => {stored}?.textContent.endsWith('The end')", timeout=600_000)
    tab.page.evaluate("new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))")
    seconds = time.perf_counter() - began
    tab.open("/rooms/default")
    return seconds


def _to_feishu(gateway: Gateway, feishu: FeishuSimulator, size: int) -> float:
    began = time.perf_counter()
    message_id = feishu.say(f"oc_{size}", _OWNER, f"@author {size}")
    eventually(lambda: feishu.acks(message_id))
    eventually(gateway.is_at_rest, 600)
    assert feishu.answers(f"oc_{size}")
    return time.perf_counter() - began
