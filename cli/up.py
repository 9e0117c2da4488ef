"""`agw up`."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from agw_actors.domain.errors import Invalid
from agw_actors.settings.home import Home
from agw_actors.settings.running import running_gateway
from agw_actors.settings.speech_models import is_model, not_a_model
from cli.options import DEFAULT_HOME, HomeOption, given

app = typer.Typer()


@app.command(epilog="Example: agw up --demo --port 9950")
def up(
    host: Annotated[str | None, typer.Option(envvar="AGW_HOST", help="The address to listen on.")] = None,
    port: Annotated[int | None, typer.Option(envvar="AGW_PORT", help="The port to listen on.")] = None,
    password: Annotated[
        str | None, typer.Option(envvar="AGW_PASSWORD", help="Sets the admin password.")
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Add a scripted team, if there are no agents.")
    ] = False,
    no_dashboard: Annotated[bool, typer.Option("--no-dashboard", help="Leave Ray's dashboard off.")] = False,
    no_voice: Annotated[bool, typer.Option("--no-voice", help="Turn speech off, in and out.")] = False,
    voice_model_path: Annotated[
        Path | None, typer.Option(help="The folder of a Vosk model, to use instead of a downloaded one.")
    ] = None,
    detach: Annotated[bool, typer.Option("--detach", help="Go on in the background.")] = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Start the gateway. Ctrl+C or `agw down` stops it."""
    from cli.launch import Launch

    flags = given(
        api=given(host=host, port=port),
        dashboard=False if no_dashboard else None,
        voice=given(enabled=False if no_voice else None, asr=given(model_path=_model(voice_model_path))),
    )
    launch = Launch(Home.at(home), flags, password=password, demo=demo)
    if detach:
        launch.prepare_only()
        _detach(Home.at(home))
    else:
        launch.run()


def _model(path: Path | None) -> str | None:
    if path is None:
        return None
    if not is_model(folder := path.expanduser().resolve()):
        raise Invalid(not_a_model(folder))
    return str(folder)


def _detach(home: Home) -> None:
    """The password is settled first, in this process, so that it is shown here and written to no log."""
    arguments = [argument for argument in sys.argv[1:] if argument != "--detach"]
    log = home.logs / "up.log"
    with log.open("w") as output, log.open() as written:
        gateway = subprocess.Popen(
            [sys.executable, "-P", "-m", "cli.main", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            env={**os.environ, "PYTHONUNBUFFERED": "1"},
        )
        ready = False
        while not ready and gateway.poll() is None:
            time.sleep(0.1)
            running = running_gateway(home)
            ready = running is not None and running.ready and running.pid == gateway.pid
            print(written.read(), end="", flush=True)
        print(written.read(), end="")
    if not ready:
        raise typer.Exit(1)
