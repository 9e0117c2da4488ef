"""`make chaos`."""

import argparse
import json
import shutil
import sys
import tempfile
import time
from dataclasses import asdict
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from tests.chaos.checker import failures_in, faults_in
from tests.chaos.run import run_chaos

_ROUND = [
    *("ledger", "agent", "channel", "web replica", "board", "program", "agent:worker", "gateway"),
    *("ledger", "agent", "channel", "Serve's controller", "OpenCode", "agent", "web replica", "ledger"),
]
_VICTIMS = [*_ROUND, *_ROUND, "raylet", *_ROUND, "GCS"]


def main():
    parser = argparse.ArgumentParser(
        description="Kills AGW's processes under traffic, and checks the result."
    )
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    folder, began = Path(tempfile.mkdtemp(prefix="chaos-")), time.monotonic()
    print(f"Seed {options.seed}, in {folder}", flush=True)
    victims = list(islice(cycle(_VICTIMS), options.kills))
    evidence, kills = run_chaos(
        folder, victims, options.seed, overlap=0.4, with_opencode=True, progress=partial(print, flush=True)
    )
    (folder / "evidence.json").write_text(json.dumps(asdict(evidence), indent=1))
    marks = [prompt["mark"] for prompt in evidence.prompts]
    minutes, boards = (
        (time.monotonic() - began) / 60,
        sum(request.agent is None for request in evidence.requests),
    )
    print(f"\n{kills.total()} kills in {minutes:.0f} minutes: {dict(kills.most_common())}")
    print(f"{len(evidence.requests)} messages acknowledged, of which {boards} began a board")
    print(f"{len(evidence.approvals)} approvals given, {len(evidence.deeds)} risky steps taken")
    print(f"{len(marks)} prompts to backends with tools, {len(marks) - len(set(marks))} of them repeats")
    print(f"{len(failures_in(evidence))} visible failures")
    faults = faults_in(evidence)
    print(f"{len(faults)} faults", *faults, sep="\n")
    if faults:
        sys.exit(f"The home and evidence.json are kept in {folder}.")
    shutil.rmtree(folder)


main()
