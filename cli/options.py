"""Options that many commands take."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_HOME = Path("~/.agw")

HomeOption = Annotated[Path, typer.Option("--home", envvar="AGW_HOME", help="The folder with AGW's state.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def examples(*commands: str) -> str:
    """For a command's `epilog`."""
    return "\n".join(["Examples:", *commands])


def fields_given(context: typer.Context) -> dict[str, object]:
    """For a command whose parameters, but for the home, are named after the fields that they set."""
    return given(**{name: value for name, value in context.params.items() if name != "home"})


def given(**fields: object) -> dict[str, object]:
    """The options that were on the command line. `--alias ''` empties a list."""
    return {
        name: [item for item in value if item] if isinstance(value, list | tuple) else value
        for name, value in fields.items()
        if value is not None
    }
