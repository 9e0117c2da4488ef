"""`agw sql`, `agw export`, `agw backup` and `agw restore`."""

import json
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from agw_actors.domain.errors import Conflict, NotFound
from agw_actors.settings.home import Home, read_json
from agw_actors.settings.running import exclusive_use
from agw_actors.store.backups import Contents, restore_backup, write_backup
from cli.api import Api, open_api
from cli.figures import zone_of
from cli.filters import RoomOption, SinceOption, UntilOption, ZoneOption, period, room_id
from cli.options import DEFAULT_HOME, HomeOption, JsonOption
from cli.output import print_json, print_table, shortened

app = typer.Typer()

View = Literal["messages", "turns", "cards", "bindings", "approvals", "rooms"]
Format = Literal["parquet", "csv", "jsonl", "md"]
Force = Annotated[bool, typer.Option("--force", help="Replace what is there.")]

_COPY_SECONDS = 3_600
_LONGEST_CELL = 120


@app.command(epilog='Example: agw sql "SELECT agent, sum(cost) FROM turns GROUP BY ALL"')
def sql(
    query: Annotated[str | None, typer.Argument(help="Without it, it is read from a pipe.")] = None,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds until the query is stopped.")] = 30,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Run read-only SQL over the views messages, turns, cards, bindings, approvals and rooms."""
    from agw_actors.store.sandbox import run_sandboxed, views_read_by

    query = sys.stdin.read() if query is None else query
    views = views_read_by(query, get_args(View))
    # For `SHOW TABLES`, they must all be there, but need no rows.
    wanted = {"view": views} if views else {"view": get_args(View), "until": "1970-01-01"}
    with _existing(home) as api:
        zone, exports = zone_of(api), api("POST", "exports", format="parquet", **wanted)
    with _fetched(home, exports) as files:
        result = run_sandboxed(query, {view: str(path) for view, path in files.items()}, str(zone), timeout)
    if as_json:
        print_json([dict(zip(_distinct(result["columns"]), row, strict=True)) for row in result["rows"]])
    else:
        print_table([result["columns"], *([_cell(value) for value in row] for row in result["rows"])])


@app.command(epilog="Example: agw export turns.csv --view turns --since 30d")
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
        _check_target(file, force)
    wanted = {"view": view, "format": chosen, **period(since, until, time_zone)}
    with _progress("Exporting"), _existing(home) as api:
        exports = api("POST", "exports", task_id=room_id(api, room), **wanted)
    with _fetched(home, exports) as files:
        if file:
            shutil.move(files[view], file)
            print(f"Wrote {exports[0]['rows']:,} rows to {file}.")
        else:
            with files[view].open("rb") as source:
                shutil.copyfileobj(source, sys.stdout.buffer)


@app.command(epilog="Example: agw backup agw.zip")
def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The ZIP file to write.")],
    with_secrets: Annotated[
        bool, typer.Option("--secrets", help="Include keys and the password's hash.")
    ] = False,
    force: Force = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Back up the ledger, the attachments and the settings. AGW may be running."""
    _check_target(file, force)
    folder = Home.at(home)
    with _progress("Backing up") as progress:
        with _existing(home) as api:
            # A key may change while the ledger is copied, and the copy name either one.
            secrets = read_json(folder.secrets)
            copy = api("POST", "exports", "ledger")
            secrets |= read_json(folder.secrets)
        with _fetched(home, [copy]) as files:
            contents = write_backup(
                folder, files["ledger"], file, secrets if with_secrets else None, progress
            )
    print(f"Backed up {_summary(contents)} to {file}.")
    print("It holds AGW's secrets." if with_secrets else "It holds no secrets; --secrets includes them.")


@app.command(epilog="Example: agw restore agw.zip --home ~/.agw-new")
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="What `agw backup` wrote.")],
    force: Force = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Restore a backup into a home whose gateway is stopped."""
    from agw_actors.runtime.processes import Offspring

    folder = Home.at(home)
    with exclusive_use(folder), _progress("Restoring") as progress:
        Offspring(folder).end()  # A killed gateway's ledger may still hold the database.
        restored = restore_backup(folder, file, progress, replace=force)
    contents = restored.contents
    print(f"Restored {_summary(contents)} to {folder.path}.")
    if restored.replaced:
        print(f"What was there is in {restored.replaced}.")
    if contents.open_turns or contents.unsent:
        print(
            f"Open turns ({contents.open_turns:,}) and unsent posts ({contents.unsent:,}) go on at the start."
        )
    if restored.lacking_secrets:
        print(f"Set the secrets again of: {', '.join(restored.lacking_secrets)}.")


@contextmanager
def _existing(home: Path) -> Iterator[Api]:
    """A mistyped home must not pass for an empty one."""
    if not Home.at(home).ledger.exists():
        raise NotFound(f"There is no ledger in {Home.at(home).path}.")
    with open_api(home, _COPY_SECONDS) as api:
        yield api


@contextmanager
def _fetched(home: Path, exports: list[dict[str, Any]]) -> Iterator[dict[str, Path]]:
    """By view. A command is beside the home, so it need not download them."""
    files = {Path(each["name"]).stem: Home.at(home).exports / each["id"] for each in exports}
    try:
        yield files
    finally:
        for path in files.values():
            path.unlink(missing_ok=True)


@contextmanager
def _progress(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _summary(contents: Contents) -> str:
    return f"{contents.messages:,} messages and {len(contents.attachments):,} attachments"


def _check_target(file: Path, force: bool) -> None:
    if not file.parent.is_dir():
        raise NotFound(f"There is no folder {file.parent}.")
    if file.exists() and not force:
        raise Conflict(f"{file} exists. --force replaces it.")


def _distinct(columns: list[str]) -> list[str]:
    repeats = [columns[:place].count(name) for place, name in enumerate(columns)]
    return [f"{name}_{count}" if count else name for name, count in zip(columns, repeats, strict=True)]


def _cell(value: object) -> str:
    text = (
        value
        if isinstance(value, str)
        else "NULL"
        if value is None
        else json.dumps(value, ensure_ascii=False)
    )
    return shortened(text, _LONGEST_CELL)
