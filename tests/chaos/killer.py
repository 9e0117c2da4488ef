"""`kill -9`, for each of a gateway's processes."""

import time
from collections import Counter
from contextlib import suppress

import psutil

from tests.chaos.traffic import PATIENCE
from tests.gateway import eventually, is_running

_TITLES = {
    "ledger": "ray::LedgerActor",
    "board": "ray::board",
    "channel": "ray::channel:",
    "agent": "ray::agent:",
    "web replica": "ray::ServeReplica:agw",
    "Serve's controller": "ray::ServeController",
    "program": "-m tests.chaos.worker",
    "raylet": "/raylet/raylet ",
    "GCS": "/gcs/gcs_server ",
}
_FATAL = ("gateway", "raylet", "GCS")
_ORPHAN_SECONDS = 30  # Ray's own agents would stay for 60.


class Killer:
    def __init__(self, gateway, opencode, evidence, chance):
        self.kills = Counter()
        self._gateway, self._opencode = gateway, opencode
        self._evidence, self._chance = evidence, chance

    def kill(self, victim):
        """`victim` is a kind of process, or `agent:NAME`. A gateway or an OpenCode is started again."""
        if victim == "OpenCode":
            self._opencode.kill()
            self._opencode.start()
        elif victim in _FATAL:
            self._end_gateway(victim)
            self._gateway.start()
        else:
            self._kill_one(victim)
        self.kills[victim.partition(":")[0]] += 1

    def note_survivors(self, processes):
        deadline = time.monotonic() + _ORPHAN_SECONDS
        while (alive := list(filter(is_running, processes))) and time.monotonic() < deadline:
            time.sleep(0.1)
        self._evidence.survivors += map(_title, alive)

    def _end_gateway(self, victim):
        processes = self._gateway.processes()
        if victim == "gateway":
            self._gateway.kill()
        else:
            self._kill_one(victim)
            self._gateway.process.wait(PATIENCE)
        self.note_survivors(processes)

    def _kill_one(self, victim):
        title = _TITLES.get(victim, f"ray::{victim} ")
        found = eventually(lambda: [p for p in self._gateway.processes() if title in _title(p)], PATIENCE)
        with suppress(psutil.NoSuchProcess):
            process = self._chance.choice(found)
            process.kill()
            eventually(lambda: not is_running(process))


def _title(process):
    with suppress(psutil.NoSuchProcess):
        return " ".join(process.cmdline())
    return ""
