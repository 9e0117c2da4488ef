"""`agw apply`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.api import open_api
from cli.options import DEFAULT_HOME, HomeOption

app = typer.Typer()


@app.command(epilog="Example: agw apply configs/team.yaml")
def apply(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A team file, in YAML or JSON.")],
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Add or change the agents and channels of a team file: all of them, or none. Others are left alone."""
    from agw_actors.settings.team_file import read_team_file

    team = read_team_file(file)
    with open_api(home) as api:
        for line in api("POST", "team", body=team):
            print(line)
