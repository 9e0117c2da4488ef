"""What each of AGW's Ray processes does on starting: a log file, and a name in Ray's dashboard."""

import asyncio
import gc
import logging
import os
from collections.abc import Coroutine
from logging.handlers import RotatingFileHandler
from typing import Any

import ray
from ray._raylet import setproctitle  # type: ignore[attr-defined]
from ray.util.metrics import Counter, Gauge, Histogram

from agw_actors.actors import calls
from agw_actors.domain.errors import Superseded
from agw_actors.settings.home import Home

__all__ = ["Counter", "Gauge", "Histogram", "Process", "metrics_url"]

log = logging.getLogger(__name__)

_RETITLE_SECONDS = 1


class Process:
    def __init__(self, name: str, home: Home) -> None:
        self.name = name
        self._state = ""
        self._main: asyncio.Task[None] | None = None
        path = home.logs / f"{name.replace(':', '-')}.log"
        # Standard error is what the dashboard shows as the actor's log.
        file = RotatingFileHandler(path, "a", 5_000_000, 2, "utf-8", delay=True)  # The disk may be full.
        for handler in (logging.StreamHandler(), file):
            handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
            for package in ("agw_actors", "serve_app"):
                logging.getLogger(package).addHandler(handler)
                logging.getLogger(package).setLevel(logging.INFO)
        gc.freeze()  # Or every full collection walks all of Ray's modules, in the middle of some turn.

    def show(self, state: str) -> None:
        """The dashboard lists each worker by its process title."""
        if state != self._state:
            self._state = state
            self._set_title()

    async def answer(self, service: object, request: bytes) -> bytes:
        reply = await calls.answer(service, request)
        # At the end of a call, Ray puts a title of its own.
        asyncio.get_running_loop().call_later(_RETITLE_SECONDS, self._set_title)
        return reply

    def _set_title(self) -> None:
        setproctitle(f"ray::{self.name} ({self._state})")

    def run(self, main: Coroutine[Any, Any, None]) -> None:
        """When `main` ends, so does the process, and Ray starts the actor afresh."""
        self._main = asyncio.create_task(self._run_then_exit(main))

    async def _run_then_exit(self, main: Coroutine[Any, Any, None]) -> None:
        try:
            await main
        except* Superseded as refusals:
            log.info("%s", refusals.exceptions[0])
        except* Exception:
            log.exception("%s failed", self.name)
        os._exit(1)


def metrics_url() -> str:
    """Of this node's exporter for Prometheus."""
    here = calls.this_node_id()
    [node] = [node for node in ray.nodes() if node["NodeID"] == here]  # type: ignore[no-untyped-call]
    return f"http://{node['NodeManagerAddress']}:{node['MetricsExportPort']}/metrics"
