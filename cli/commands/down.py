"""`agw down`."""

import os
import signal
import time
from typing import Annotated

import typer

from agw_actors.domain.errors import Unavailable
from agw_actors.settings.home import Home
from agw_actors.settings.running import running_on
from cli.drain import wait_until_drained
from cli.options import DEFAULT_HOME, HomeOption, examples
from cli.progress import waiting

app = typer.Typer()

_STOP_SECONDS = 15


@app.command(epilog=examples("agw down", "agw down --drain"))
def down(
    drain: Annotated[bool, typer.Option("--drain", help="Let running turns finish first.")] = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Stop the gateway, or this node of it. Queued and running turns go on at the next start."""
    folder = Home.at(home)
    running = running_on(folder)
    if running is None:
        from agw_actors.runtime.processes import end_leftovers

        end_leftovers(folder)
        print(f"AGW is not running on {folder.path}.")
        return
    if drain:
        wait_until_drained(folder)
    os.kill(running.pid, signal.SIGTERM)
    deadline = time.monotonic() + _STOP_SECONDS
    while running_on(folder):
        if time.monotonic() > deadline:
            raise Unavailable(f"AGW (process {running.pid}) has not stopped within {_STOP_SECONDS} s.")
        with waiting("Stopping..."):
            time.sleep(0.05)
    print("AGW has stopped.")
