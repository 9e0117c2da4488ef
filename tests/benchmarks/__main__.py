"""Measures AGW beside nanobot, a bare Ray and the model itself. docs/performance.md gives the method."""

import argparse
import signal
import sys

from tests.benchmarks.report import print_machine, print_section
from tests.benchmarks.sections import (
    analytics,
    backends,
    cluster,
    commands,
    crowd,
    feishu,
    first_token,
    footprint,
    full_home,
    guardian,
    hand_off,
    history,
    interfaces,
    long_answer,
    recovery,
    snapshots,
    soak,
    throughput,
    voice,
    web,
)
from tests.benchmarks.stage import open_stage
from tests.peers.hermes import HermesServer
from tests.peers.nanobot import NanobotServer
from tests.peers.openclaw import OpenClawServer
from tests.peers.opencode import OPENCODE

SECTIONS = {
    "first-token": first_token.measure,
    "throughput": throughput.measure,
    "history": history.measure,
    "full-home": full_home.measure,
    "crowd": crowd.measure,
    "long-answer": long_answer.measure,
    "interfaces": interfaces.measure,
    "commands": commands.measure,
    "hand-off": hand_off.measure,
    "backends": backends.measure,
    "feishu": feishu.measure,
    "voice": voice.measure,
    "web": web.measure,
    "analytics": analytics.measure,
    "footprint": footprint.measure,
    "recovery": recovery.measure,
    "cluster": cluster.measure,
    "guardian": guardian.measure,
    "snapshots": snapshots.measure,
    "soak": soak.measure,
}
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def main() -> None:
    names = _chosen_sections()
    _check_installed(names)
    for number in _STOP_SIGNALS:
        signal.signal(number, _stop)

    print_machine()
    figures = []
    with open_stage() as stage:
        for position, name in enumerate(names, 1):
            stage.say(f"Section {position} of {len(names)}: {name}")
            print_section(name, measured := SECTIONS[name](stage))
            figures += measured

    if missed := [figure.label for figure in figures if figure.fails]:
        sys.exit(f"Missed what is required: {'; '.join(missed)}.")


def _chosen_sections() -> list[str]:
    known, usual = ", ".join(SECTIONS), [name for name in SECTIONS if name != "soak"]
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", default=usual, help=f"any of {known}; by default all but soak")
    names = parser.parse_args().sections
    if unknown := [name for name in names if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]!r}; choose from {known}")
    return names


def _check_installed(sections: list[str]) -> None:
    programs = [NanobotServer.program]
    if "backends" in sections:
        programs += [OPENCODE, HermesServer.program, OpenClawServer.program]
    if "guardian" in sections:
        programs.append(guardian.SAFETY_NET)
    if "voice" in sections:
        programs.append(voice.MODEL)
    for program in programs:
        if not program.exists():
            sys.exit(f"{program.stem} is not installed. `make install-bench` installs it.")


def _stop(number: int, _frame: object) -> None:
    for each in _STOP_SIGNALS:  # A second Ctrl+C must not cut the clean-up short.
        signal.signal(each, signal.SIG_IGN)
    sys.exit(128 + number)


if __name__ == "__main__":
    main()
