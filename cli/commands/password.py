"""`agw password`."""

import sys
from typing import Annotated

import typer

from cli.api import open_api
from cli.options import DEFAULT_HOME, HomeOption, examples

app = typer.Typer()


@app.command(epilog=examples("agw password"))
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
