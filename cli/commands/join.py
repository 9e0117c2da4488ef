"""`agw join`."""

import re
import socket
from pathlib import Path
from typing import Annotated

import typer

from agw_actors.domain.errors import Invalid
from agw_actors.domain.nodes import FIRST_PORT, HEAD, NODE_NAME, NODE_NAME_RULE
from agw_actors.settings.home import Home
from cli.commands.up import NodeAddressOption, NodePortOption
from cli.foreground import detach
from cli.options import DEFAULT_HOME, HomeOption, examples

app = typer.Typer()


@app.command(epilog=examples("agw join join.json --name studio --detach"))
def join(
    file: Annotated[
        Path | None, typer.Argument(help="From `agw up --head`. Without it, the one of last time.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="For agents' `node`. By default, the host's name.")] = None,
    reserved: Annotated[
        bool, typer.Option("--reserved", help="Run only the agents and channels that name this node.")
    ] = False,
    web: Annotated[bool, typer.Option("--web", help="Serve the page and the API here too.")] = False,
    host: Annotated[str, typer.Option(help="With --web: the address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65_535, help="With --web: the port.")] = 9900,
    node_address: NodeAddressOption = None,
    node_port: NodePortOption = FIRST_PORT,
    in_background: Annotated[bool, typer.Option("--detach", help="Go on in the background.")] = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Add this machine to a gateway's cluster. Ctrl+C or `agw down` takes it out."""
    from agw_actors.settings.config import Api
    from cli.membership import Membership

    folder = Home.at(home)
    if in_background:
        folder.create()
        detach(folder)
        return
    api = Api(host=host, port=port) if web else None
    membership = Membership(folder, _checked(name), reserved=reserved, api=api)
    membership.run(file.expanduser().resolve() if file else folder.joined_file, node_address, node_port)


def _checked(name: str | None) -> str:
    own = re.sub(r"[^a-z0-9_]+", "-", socket.gethostname().partition(".")[0].lower())[:40].strip("-_")
    name = own if name is None else name.strip().lower()
    if not NODE_NAME.fullmatch(name):
        raise Invalid(f"--name: {NODE_NAME_RULE}.")
    if name == HEAD:
        raise Invalid(f"{HEAD} is the name of the gateway's own machine. Choose another --name.")
    return name
