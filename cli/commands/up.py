"""`agw up`."""

from pathlib import Path
from typing import Annotated

import typer

from agw_actors.domain.errors import Invalid
from agw_actors.domain.nodes import FIRST_PORT, PORTS
from agw_actors.settings.home import Home
from agw_actors.settings.speech_models import is_model, not_a_model
from cli.foreground import detach
from cli.options import DEFAULT_HOME, HomeOption, examples, given

app = typer.Typer()

NodeAddressOption = Annotated[
    str | None, typer.Option(envvar="AGW_NODE_ADDRESS", help="In a cluster: this machine's IP address.")
]
NodePortOption = Annotated[
    int,
    typer.Option(
        envvar="AGW_NODE_PORT",
        min=1_024,
        max=65_536 - PORTS,
        help=f"In a cluster: the first of Ray's {PORTS} ports.",
    ),
]


@app.command(epilog=examples("agw up --demo", "agw up --port 9950 --detach"))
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
    head: Annotated[
        bool, typer.Option("--head", envvar="AGW_HEAD", help="Let other machines join with `agw join`.")
    ] = False,
    address: Annotated[
        str | None, typer.Option(envvar="AGW_ADDRESS", help="Use the Ray cluster at this HOST:PORT.")
    ] = None,
    node_address: NodeAddressOption = None,
    node_port: NodePortOption = FIRST_PORT,
    in_background: Annotated[bool, typer.Option("--detach", help="Go on in the background.")] = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Start the gateway. Ctrl+C or `agw down` stops it."""
    from cli.launch import Clustering, Launch

    if head and address:
        raise Invalid("--head starts a cluster, and --address uses one that runs. Give only one of them.")
    clustering = Clustering(address, node_address, node_port) if head or address else None
    flags = given(
        api=given(host=host, port=port),
        dashboard=False if no_dashboard else None,
        voice=given(enabled=False if no_voice else None, asr=given(model_path=_model(voice_model_path))),
    )
    launch = Launch(Home.at(home), flags, password=password, demo=demo, clustering=clustering)
    if in_background:
        launch.prepare_only()  # So that a new password is shown here, and written to no log.
        detach(Home.at(home))
    else:
        launch.run()


def _model(path: Path | None) -> str | None:
    if path is None:
        return None
    if not is_model(folder := path.expanduser().resolve()):
        raise Invalid(not_a_model(folder))
    return str(folder)
