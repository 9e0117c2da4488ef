"""Whether an answer of 1 MB in 100,000 deltas costs more, for each byte, than one a tenth as long."""

import time
from statistics import median
from uuid import uuid4

from playwright.sync_api import expect, sync_playwright

from tests.benchmarks import targets
from tests.benchmarks.essays import ENDING, essay_model, to_console, to_socket
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.browser.chromium import launch
from tests.browser.tab import Tab
from tests.gateway import Gateway, eventually
from tests.simulators.feishu import FeishuSimulator

_OWNER = "ou_owner"
_SIZES = (100_000, 1_000_000)
_ROUNDS = 3


def measure(stage: Stage) -> list[Figure]:
    with (
        essay_model() as model,
        FeishuSimulator() as feishu,
        agw.start(stage) as system,
        sync_playwright() as playwright,
    ):
        gateway = system.gateway
        gateway.add_agent("author", "openai", endpoint=model.url)
        gateway.add_agent("keeper", "openai", endpoint=model.url, session_field="user")
        gateway.add_feishu(feishu, owners=[_OWNER])
        tab = Tab(launch(playwright.chromium).new_page(base_url=gateway.url, locale="en-US"))
        tab.page.goto("/")
        tab.log_in()
        ways = {
            "a socket": lambda size: to_socket(gateway, size),
            "the console's SSE": lambda size: to_console(gateway, size),
            "the browser": lambda size: _to_browser(gateway, tab, size),
            "Feishu": lambda size: _to_feishu(gateway, feishu, size),
        }
        figures = []
        for name, answer in ways.items():
            stage.say(f"  to {name}")
            answer(1_000)
            short, long = (median(map(answer, [size] * _ROUNDS)) for size in _SIZES)
            figures += [
                Figure(f"An answer of 100 KB to {name} (s)", {"AGW": short}),
                Figure(f"An answer of 1 MB to {name} (s)", {"AGW": long}),
                targets.long_answer(name).measured(long / short / 10),
            ]
    return figures


def _to_browser(gateway: Gateway, tab: Tab, size: int) -> float:
    room = gateway.api("POST", "/api/tasks", name=uuid4().hex)
    tab.open(f"/rooms/{room['id']}")
    expect(tab.title).to_have_text(room["name"])
    expect(tab.transcript).to_be_visible()
    began = time.perf_counter()
    gateway.say(f"@author {size}", room["id"])
    stored = "document.querySelector('article[aria-label=author][aria-busy=false]')"
    tab.page.wait_for_function(f"() => {stored}?.textContent.endsWith('{ENDING}')", timeout=600_000)
    tab.page.evaluate("new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))")
    seconds = time.perf_counter() - began
    tab.open("/rooms/default")
    return seconds


def _to_feishu(gateway: Gateway, feishu: FeishuSimulator, size: int) -> float:
    chat, began = f"oc_{uuid4().hex}", time.perf_counter()
    message_id = feishu.say(chat, _OWNER, f"@author {size}")
    eventually(lambda: feishu.acks(message_id))
    eventually(gateway.is_at_rest, 600)
    assert feishu.answers(chat)
    return time.perf_counter() - began
