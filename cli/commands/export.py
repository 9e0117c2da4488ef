"""`agw export`."""

import shutil
import sys
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from cli.exports import Force, View, check_target, existing_home, fetched
from cli.filters import RoomOption, SinceOption, UntilOption, ZoneOption, period
from cli.options import DEFAULT_HOME, HomeOption, examples
from cli.progress import progress_bar
from cli.rooms import room_id

app = typer.Typer()

Format = Literal["parquet", "csv", "jsonl", "md"]


@app.command(
    epilog=examples(
        "agw export turns.csv --view turns --since 30d", 'agw export notes.md --room "Release notes"'
    )
)
def export(
    file: Annotated[Path | None, typer.Argument(dir_okay=False, help="Without it, it is printed.")] = None,
    view: Annotated[View, typer.Option(help="What to export.")] = "messages",
    format: Annotated[Format | None, typer.Option(help="By default, as the file's name ends.")] = None,
    room: RoomOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    time_zone: ZoneOption = None,
    force: Force = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Write history as Parquet, CSV or JSON Lines, or a room as Markdown."""
    chosen = format or (file.suffix[1:].lower() if file else "jsonl")
    if chosen not in get_args(Format):
        raise typer.BadParameter("end the name in .parquet, .csv, .jsonl or .md, or give --format")
    if file:
        check_target(file, force)
    wanted = {"view": view, "format": chosen, **period(since, until, time_zone)}
    with progress_bar("Exporting"), existing_home(home) as api:
        exports = api("POST", "exports", task_id=room_id(api, room), **wanted)
    with fetched(home, exports) as files:
        if file:
            shutil.move(files[view], file)
            print(f"Wrote {exports[0]['rows']:,} rows to {file}.")
        else:
            with files[view].open("rb") as source:
                shutil.copyfileobj(source, sys.stdout.buffer)
