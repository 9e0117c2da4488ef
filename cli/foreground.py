"""What `agw up` and `agw join` share: output, signals, the exit, and going to the background."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

import typer

from agw_actors.settings.home import Home
from agw_actors.settings.running import running_on
from cli.exit_codes import Exit
from cli.main import AGW
from cli.output import plain

if TYPE_CHECKING:
    from agw_actors.runtime.processes import Offspring

LOCK_SECONDS = 1  # Other commands hold it for a moment, to see whether a gateway does.

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def say(line: str) -> None:
    with suppress(OSError):  # The terminal may be gone.
        print(plain(line), flush=True)


def stop_signals() -> list[signal.Signals]:
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return [number for number in _STOP_SIGNALS if not (number == signal.SIGHUP and under_nohup)]


def on_stop_signals(handler: Callable[[], None]) -> None:
    for number in stop_signals():
        signal.signal(number, lambda *_: handler())


def leave(offspring: "Offspring", code: int) -> NoReturn:
    """Ray's own shutdown takes longer than the three seconds allowed, and may leave processes behind."""
    on_stop_signals(lambda: None)
    for descriptor in (1, 2):  # Or Ray would report each process that it loses.
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    offspring.end()
    os._exit(code)


def detach(home: Home) -> None:
    """Runs this command again in the background, and shows its output until it is ready."""
    arguments = [argument for argument in sys.argv[1:] if argument != "--detach"]
    log = home.logs / "up.log"
    with log.open("w") as output, log.open() as written:
        process = subprocess.Popen(
            [*AGW, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            env={**os.environ, "PYTHONUNBUFFERED": "1"},
        )
        ready = False
        while not ready and process.poll() is None:
            time.sleep(0.1)
            running = running_on(home)
            ready = running is not None and running.ready and running.pid == process.pid
            print(written.read(), end="", flush=True)
        print(written.read(), end="")
    if not ready:
        raise typer.Exit(Exit.FAILED)
