"""`agw apply`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from agw_actors.domain.errors import Refused
from agw_actors.settings.lines import place_in
from cli.api import open_api
from cli.options import DEFAULT_HOME, HomeOption, examples

app = typer.Typer()

_ABOUT = re.compile(r"In (agent|channel) (\S+): (?:(\w+)[.:])?")  # The entry, and its setting.


@app.command(epilog=examples("agw apply configs/team.yaml"))
def apply(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A team file, in YAML or JSON.")],
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Add or change the agents and channels of a team file: all of them, or none. Others are left alone."""
    from agw_actors.settings.team_file import read_team_file

    team = read_team_file(file)
    with open_api(home) as api:
        try:
            print(*api("POST", "team", body=team), sep="\n")
        except Refused as refusal:
            about = _ABOUT.search(str(refusal))
            words = filter(None, [f"{about[1]}s", about[2], about[3]] if about else [])
            raise Refused(f"{place_in(file, words)}: {refusal}") from None
