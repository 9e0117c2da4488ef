"""`agw service`."""

import os
import subprocess
import time
from typing import Annotated

import typer

from agw_actors.domain.errors import Refused
from agw_actors.settings.home import Home
from agw_actors.settings.running import running_gateway
from cli.api import ready_gateway
from cli.options import DEFAULT_HOME, HomeOption, examples
from cli.service_files import service_for

app = typer.Typer(name="service", no_args_is_help=True, help="Keep AGW running, with systemd or launchd.")

_START_SECONDS = 30


@app.command(epilog=examples("agw service install", "agw service install --print"))
def install(
    only_print: Annotated[bool, typer.Option("--print", help="Print the file, and change nothing.")] = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Start AGW now, at each boot and after a crash, as you and with your PATH."""
    folder = Home.at(home)
    unit = service_for(folder, os.environ["PATH"])
    if only_print:
        print(unit.text, end="")
        return
    _run(unit.probe, "There is no service manager for this user here. `agw up --detach` needs none.")
    was_running = running_gateway(folder) is not None
    if not was_running:
        from cli.launch import Launch

        Launch(folder, {}, password=None, demo=False).prepare_only()  # Or the password would go to a log.
    unit.path.parent.mkdir(parents=True, exist_ok=True)
    unit.path.write_text(unit.text, encoding="utf-8")
    print(f"Wrote {unit.path}.\n{unit.about_variables}", flush=True)
    for command in unit.enable:
        _run(command)
    if unit.linger and subprocess.run(unit.linger, capture_output=True).returncode:
        print(f"It stops when you log out, until you run: sudo {' '.join(unit.linger)}")
    if was_running:
        print(f"AGW runs already. To hand it over: agw down --drain && {' '.join(unit.start)}")
        return
    print("Starting...", flush=True)
    _run(unit.start)
    deadline = time.monotonic() + _START_SECONDS
    while (running := ready_gateway(folder)) is None:
        if time.monotonic() > deadline:
            raise Refused(f"The service has not started. This tells why: {unit.log}")
        time.sleep(0.2)
    print(f"AGW runs at {running.url}.")


@app.command(epilog=examples("agw service uninstall"))
def uninstall(home: HomeOption = DEFAULT_HOME) -> None:
    """Stop the service and remove it. The home stays."""
    unit = service_for(Home.at(home), os.environ["PATH"])
    if not unit.path.exists():
        raise Refused(f"There is no service for this home: {unit.path} does not exist.")
    print("Stopping...", flush=True)
    subprocess.run(unit.disable, check=False)  # It may not be loaded.
    unit.path.unlink()
    print(f"Removed {unit.path}.")


def _run(command: tuple[str, ...], advice: str = "") -> None:
    try:
        subprocess.run(command, capture_output=True, text=True, check=True)
    except FileNotFoundError:
        raise Refused(f"{command[0]} is not installed. {advice}") from None
    except subprocess.CalledProcessError as error:
        raise Refused(f"`{' '.join(command)}` failed: {error.stderr.strip()} {advice}") from None
