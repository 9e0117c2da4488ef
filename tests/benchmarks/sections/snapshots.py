"""Snapshots of a large workspace as an agent's actor takes them, beside `git status`."""

import asyncio
import time
from collections import defaultdict
from functools import partial
from statistics import median, quantiles

from agw_actors.actors.agent.vault import Vault
from agw_actors.domain.changes import Span
from agw_actors.settings.home import Home
from tests.benchmarks import targets
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.workspaces import fill, git

_SMALL, _LARGE = 10_000, 100_000
_FILES_A_FOLDER = 20
_ROUNDS = 9
_TICK_SECONDS = 0.005


def measure(stage: Stage) -> list[Figure]:
    vaults = {count: _workspace(stage, count) for count in (_SMALL, _LARGE)}
    stage.say("  snapshots")
    timings, delays = asyncio.run(_time(vaults))
    p50 = {key: median(values) for key, values in timings.items()}
    small, large = p50["unchanged", _SMALL], p50["unchanged", _LARGE]
    labels = {
        "first": "First snapshot",
        "git": "`git status`",
        "changes": "Recording an edit",
        "undo": "Undoing it",
    }
    return [
        *(
            Figure(f"{labels[what]}, {count:,} files (ms)", {"Direct" if what == "git" else "AGW": value})
            for (what, count), value in p50.items()
            if what in labels
        ),
        targets.unchanged_snapshot(p50["git", _SMALL]).measured(small),
        Figure(f"Snapshot of {_LARGE:,} unchanged files (ms)", {"AGW": large}),
        targets.LARGE_SNAPSHOT.measured((large / _LARGE) / (small / _SMALL)),
        targets.SNAPSHOT_STALL.measured(quantiles(delays, n=100)[-1]),
        Figure("Delay to other rooms during snapshots, longest (ms)", {"AGW": max(delays)}),
    ]


def _workspace(stage: Stage, count: int):
    stage.say(f"  making a repository of {count:,} files")
    folder = stage.new_folder()
    files = {f"pkg{n // 400}/mod{n // _FILES_A_FOLDER}/file{n}.py": f"x = {n}\n" * 100 for n in range(count)}
    root = fill(
        folder / "workspace", files | {".gitignore": "".join(f"*.e{n}\nbuild{n}/\n" for n in range(50))}
    )
    for command in ("init -q", "-c core.bigFileThreshold=1 add -A", "-c gc.auto=0 commit -qm start"):
        git(root, *command.split())
    time.sleep(1.1)  # Or git would read again the files that are as young as its index.
    git(root, "status")
    return root, Vault(Home(folder / "home"), str(root))


async def _time(vaults):
    timings, delays = defaultdict(list), []

    async def timed(what, count, work):
        began = time.perf_counter()
        result = await work()
        timings[what, count].append(1000 * (time.perf_counter() - began))
        assert not isinstance(result, Exception), result
        return result

    for count, (_, vault) in vaults.items():
        await _beside_another_room(timed("first", count, vault.take), delays)
    for _ in range(_ROUNDS):  # In turn, so that a busy spell of the machine slows all alike.
        for count, (root, vault) in vaults.items():
            await timed("git", count, partial(asyncio.to_thread, git, root, "status", "--porcelain"))
            await timed("unchanged", count, vault.take)
    for count, (root, vault) in vaults.items():
        before = (await _beside_another_room(vault.take(), delays)).id
        fill(root, {"pkg0/mod0/file0.py": "edited\n"})
        recorded = await timed("changes", count, partial(vault.changes_since, before, str))
        await timed("undo", count, partial(vault.revert, Span(before, recorded.snapshot_after, ())))
        assert (recorded.total, git(root, "status", "--porcelain")) == (1, b"")
    return timings, delays


async def _beside_another_room(work, delays):
    """Notes how late the event loop, on which the other rooms' turns run, wakes meanwhile."""
    task = asyncio.ensure_future(work)
    while not task.done():
        began = time.perf_counter()
        await asyncio.sleep(_TICK_SECONDS)
        delays.append(1000 * (time.perf_counter() - began - _TICK_SECONDS))
    return task.result()
