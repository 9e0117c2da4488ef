"""`agw down`, `agw status` and `agw password`."""

import os
import signal
import sys
import time
from datetime import timedelta
from typing import Annotated

import typer

from agw_actors.domain.errors import Unavailable
from agw_actors.settings.home import Home
from agw_actors.settings.running import running_on
from cli.api import open_api, running_api
from cli.drain import wait_until_drained
from cli.options import DEFAULT_HOME, HomeOption, JsonOption
from cli.output import print_agents, print_channels, print_json, print_table

app = typer.Typer()

_STOP_SECONDS = 15


@app.command()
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
        time.sleep(0.05)
    print("AGW has stopped.")


@app.command()
def status(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """Show the gateway, its nodes, agents and channels. Fails if it is not running."""
    api = running_api(home)
    report = api("GET", "status")
    if as_json:
        print_json({"url": api.url, **report})
        return
    uptime = timedelta(seconds=int(report["uptime_seconds"]))
    print(f"AGW {report['version']} is running at {api.url}, for {uptime}.")
    if report["dashboard_url"]:
        print(f"Ray's dashboard is at {report['dashboard_url']}.")
    if len(report["nodes"]) > 1:
        print()
        rows = [(n["name"], n["address"], n["state"], ", ".join(n["actors"])) for n in report["nodes"]]
        print_table([("NODE", "ADDRESS", "STATE", "ACTORS"), *rows])
    print()
    print_agents(report["agents"], running=True)
    print()
    print_channels(report["channels"], running=True)


@app.command(epilog="Example: agw password")
def password(
    new: Annotated[
        str | None, typer.Argument(help="Without it, it is asked for, or read from a pipe.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Set the admin password, and end every login."""
    if new is None and sys.stdin.isatty():
        new = typer.prompt("New password", hide_input=True, confirmation_prompt=True)
    elif new is None:
        new = sys.stdin.readline().rstrip("\r\n")
    with open_api(home) as api:
        api("PUT", "config", body={"admin": {"password": new}})
    print("The password has been changed.")
