"""The page in Chromium: its first load, opening a long room, and typing while five agents stream."""

from statistics import median, quantiles

from playwright.sync_api import expect, sync_playwright

from agw_actors.settings.home import Home
from agw_actors.store.database import Database
from tests.benchmarks import targets
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.browser.chromium import launch
from tests.browser.tab import Tab
from tests.gateway import Gateway
from tests.simulators.model import Reply, ScriptedModel

_SIZES = {"short": 100, "long": 100_000}
_OPENINGS = 21
_AGENTS = [f"agent{number}" for number in range(5)]
_KEYS = 150
_PASSAGE = """## A step

Some **bold** words, a [link](https://example.com) and `code`. 这一段是中文，后面是一个列表：

- one thing
- another

| Name | Count |
|---|--:|
| first | 1 |

```python
def total(rows):
    return sum(row.count for row in rows)
```

"""
# About 25,000 characters in 30 s, faster than most models write.
_ANSWER = Reply(_PASSAGE * 100, chunks=1_500, pause=0.02)

_ROOM = """
INSERT INTO rooms (id, name, kind, language, created_at, quiet)
VALUES ('{room}', '{room}', 'chat', 'en', 0, false);
INSERT INTO messages (id, room_id, role, sender, content, created_at, size, files, heard)
SELECT (SELECT count(*) FROM messages) + n, '{room}', if(n % 2, 'user', 'agent'),
    if(n % 2, 'admin', 'agent0'), text, epoch(now()), length(text), '[]', true
FROM (SELECT n, if(n % 2, 'What is next?', $${passage}$$) AS text FROM range(1, {size} + 1) numbers(n))
"""
_BYTES_LOADED = """() => performance.getEntries()
    .filter(({name, encodedBodySize}) => encodedBodySize && !name.includes("/api/"))
    .reduce((sum, {encodedBodySize}) => sum + encodedBodySize, 0)"""
_PAINTED = "new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))"
_TIME_OPENING = f"""async room => {{
    const began = performance.now();
    location.hash = `/rooms/${{room}}`;
    while (document.querySelector("h1")?.textContent !== room || !document.querySelector("article"))
        await new Promise(resolve => setTimeout(resolve));
    await {_PAINTED};
    return performance.now() - began;
}}"""
_TIME_KEYS = f"""() => {{
    window.delays = [];
    window.onkeydown = async ({{timeStamp}}) => {{
        await {_PAINTED};
        delays.push(performance.now() - timeStamp);
    }};
}}"""


def measure(stage: Stage) -> list[Figure]:
    home = Home(stage.new_folder() / "agw")
    _write_rooms(home)
    with (
        ScriptedModel(lambda _: _ANSWER) as model,
        Gateway(home.path) as gateway,
        sync_playwright() as playwright,
    ):
        for name in _AGENTS:
            gateway.add_agent(name, "openai", endpoint=model.url)
        tab = Tab(launch(playwright.chromium).new_page(base_url=gateway.url, locale="en-US"))
        tab.page.goto("/")
        tab.log_in()
        expect(tab.transcript).to_be_visible()
        first_load = tab.page.evaluate(_BYTES_LOADED)

        stage.say("  opening rooms")
        openings = [[tab.page.evaluate(_TIME_OPENING, room) for room in _SIZES] for _ in range(_OPENINGS + 1)]
        short, long = (median(times) for times in zip(*openings[1:], strict=True))

        stage.say("  typing")
        at_rest = _typing_delays(tab)
        gateway.say(" ".join(f"@{name}" for name in _AGENTS), "long")
        expect(tab.previews.last.get_by_role("table").nth(30)).to_be_attached(timeout=60_000)
        streaming = _typing_delays(tab)
        if tab.previews.count() != len(_AGENTS) or tab.errors:
            raise RuntimeError(f"The agents did not stream for as long as the keys were typed. {tab.errors}")
    return [
        targets.FIRST_LOAD.measured(first_load / 1_000),
        Figure("Opening a room of 100 messages, p50 (ms)", {"AGW": short}),
        Figure("Opening a room of 100,000 messages, p50 (ms)", {"AGW": long}),
        targets.LONG_ROOM.measured(long / short),
        Figure("Key to paint with nobody streaming, p95 (ms)", {"AGW": _p95(at_rest)}),
        Figure("Key to paint while five agents stream, p50 (ms)", {"AGW": median(streaming)}),
        targets.TYPING.measured(_p95(streaming)),
    ]


def _write_rooms(home: Home) -> None:
    home.create()
    with Database.open(home.ledger).connection as connection:
        for room, size in _SIZES.items():
            connection.execute(_ROOM.format(room=room, size=size, passage=_PASSAGE))


def _typing_delays(tab: Tab) -> list[float]:
    tab.page.evaluate(_TIME_KEYS)
    tab.composer.fill("")
    tab.page.keyboard.type(("the quick brown fox " * _KEYS)[:_KEYS], delay=60)
    return tab.page.evaluate("delays")


def _p95(values: list[float]) -> float:
    return quantiles(values, n=20)[-1]
