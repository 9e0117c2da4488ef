"""Analytics, search and export on a long history, and what they do to chat meanwhile."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from statistics import median

from agw_actors.settings.home import Home
from agw_actors.store.analytics.reports import Period
from agw_actors.store.analytics.search import Search, find_messages
from agw_actors.store.analytics.stats import Selection, stats
from agw_actors.store.analytics.timelines import timelines_of
from agw_actors.store.analytics.traces import trace_of
from agw_actors.store.database import Database
from agw_actors.store.messages import NEWEST
from tests.benchmarks import targets
from tests.benchmarks.client import talk
from tests.benchmarks.figures import Figure
from tests.benchmarks.long_history import room_id, write_history
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.benchmarks.timing import milliseconds

_SIZES = (100_000, 1_000_000)
_FORMATS = ("parquet", "csv", "jsonl")
_ROUNDS = 7
_CHAT_SECONDS = 4
_ZONE = "Europe/Berlin"
_ALWAYS = Period(_ZONE)
_SEARCHES = {"a common word": "deploy", "a rare word": "abcde", "Chinese that is nowhere": "没有这句话"}

# Each view's route, and the function that is behind it.
_VIEWS: dict[str, tuple[str, Callable[[Database], object]]] = {
    **{
        f"Stats by {by}": (
            f"/api/stats?by={by}&time_zone={_ZONE}",
            partial(stats, by=by, selection=Selection(_ALWAYS), limit=1_000),
        )
        for by in ("agent", "person", "room", "task", "day")
    },
    **{
        f"Search for {what}": (
            f"/api/search?q={text}",
            partial(find_messages, search=Search(period=_ALWAYS, text=text, limit=50)),
        )
        for what, text in _SEARCHES.items()
    },
    "Trace": ("/api/messages/50000/trace", partial(trace_of, message_id=50_000)),
    "Timeline": (
        f"/api/tasks/{room_id(0)}/timeline",
        partial(timelines_of, room_id=room_id(0), now=time.time(), before=NEWEST, limit=20),
    ),
}


def measure(stage: Stage) -> list[Figure]:
    figures = []
    for size in _SIZES:
        stage.say(f"  {size:,} messages")
        home, copy = Home(stage.new_folder() / "agw"), stage.new_folder() / "copy.duckdb"
        write_history(home, size)
        direct = Database.open(shutil.copy(home.ledger, copy))
        with direct.connection, agw.start(stage, home=home.path) as system:
            found = [_view(system, direct, name) for name in _VIEWS]
            found += [*_exports(system, size), *_chat(system)]
        figures += [replace(figure, label=f"{size:,} messages: {figure.label}") for figure in found]
    return figures


def _view(system: agw.Agw, direct: Database, name: str) -> Figure:
    route, function = _VIEWS[name]
    statements = _statements_of(function, direct)

    def in_duckdb() -> None:
        for statement in statements:
            direct.connection.execute(*statement).fetchall()

    ways = {"Direct": in_duckdb, "AGW": partial(_get, system, route)}
    _, *rounds = [{way: milliseconds(run) for way, run in ways.items()} for _ in range(1 + _ROUNDS)]
    values = {way: median(timings[way] for timings in rounds) for way in ways}
    target = targets.analytics_view(name, values["Direct"])
    return Figure(target.label, values, target.required)


def _statements_of(function: Callable[[Database], object], database: Database) -> list[tuple]:
    recording, statements = Database(database.connection), []
    recording.run = lambda *statement: statements.append(statement) or database.run(*statement)
    function(recording)
    return statements


def _exports(system: agw.Agw, size: int) -> list[Figure]:
    processes = system.family.members()
    sizes = [sum(process.memory_info().rss for process in processes)]

    def weigh() -> None:
        sizes.append(sum(process.memory_info().rss for process in processes))
        time.sleep(0.05)

    with _meanwhile(weigh):
        seconds = {form: milliseconds(partial(_export, system, form, size)) / 1e3 for form in _FORMATS}
    return [
        *(Figure(f"Export and download as {form} (s)", {"AGW": seconds[form]}) for form in _FORMATS),
        targets.EXPORT_MEMORY.measured((max(sizes) - sizes[0]) / 1e6),
    ]


def _export(system: agw.Agw, form: str, at_least: int) -> None:
    [export] = system.gateway.api("POST", f"/api/exports?format={form}")
    with system.gateway.http.stream("GET", f"/api/exports/{export['id']}") as response:
        received = sum(map(len, response.iter_bytes()))
    if received != export["size"] or export["rows"] < at_least:
        raise RuntimeError(f"The export {export} came as {received} bytes.")


def _chat(system: agw.Agw) -> list[Figure]:
    def analyse() -> None:
        for route, _ in _VIEWS.values():
            _get(system, route)

    talk(system)
    alone = _first_token(system)
    with _meanwhile(analyse):
        beside_views = _first_token(system)
    with _meanwhile(partial(_export, system, "csv", 0)):
        beside_export = _first_token(system)
    return [
        Figure("First token alone, p50 (ms)", {"AGW": alone}),
        Figure("First token beside views and searches, p50 (ms)", {"AGW": beside_views}),
        Figure("First token beside exports, p50 (ms)", {"AGW": beside_export}),
        targets.CHAT_BESIDE_ANALYTICS.measured(max(beside_views, beside_export) / alone),
    ]


def _first_token(system: agw.Agw) -> float:
    timings, deadline = [], time.monotonic() + _CHAT_SECONDS
    while time.monotonic() < deadline:
        timings += talk(system).first_tokens
    return median(timings)


@contextmanager
def _meanwhile(work: Callable[[], None]) -> Iterator[None]:
    """Does it over and over."""
    enough = threading.Event()

    def repeat() -> None:
        while not enough.is_set():
            work()

    with ThreadPoolExecutor(1) as thread:
        repeating = thread.submit(repeat)
        try:
            yield
        finally:
            enough.set()
    repeating.result()


def _get(system: agw.Agw, route: str) -> None:
    system.gateway.http.get(route).raise_for_status()
