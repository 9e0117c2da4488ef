"""`agw backup`."""

from pathlib import Path
from typing import Annotated

import typer

from agw_actors.settings.home import Home, read_json
from agw_actors.store.backups import Contents, write_backup
from cli.exports import Force, check_target, existing_home, fetched
from cli.options import DEFAULT_HOME, HomeOption, examples
from cli.progress import progress_bar

app = typer.Typer()


@app.command(epilog=examples("agw backup agw.zip", "agw backup agw.zip --secrets --force"))
def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The ZIP file to write.")],
    with_secrets: Annotated[
        bool, typer.Option("--secrets", help="Include keys and the password's hash.")
    ] = False,
    force: Force = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Back up the ledger, the attachments and the settings. AGW may be running."""
    check_target(file, force)
    folder = Home.at(home)
    with progress_bar("Backing up") as progress:
        with existing_home(home) as api:
            # A key may change while the ledger is copied, and the copy name either one.
            secrets = read_json(folder.secrets)
            copy = api("POST", "exports", "ledger")
            secrets |= read_json(folder.secrets)
        with fetched(home, [copy]) as files:
            contents = write_backup(
                folder, files["ledger"], file, secrets if with_secrets else None, progress
            )
    print(f"Backed up {summary_of(contents)} to {file}.")
    print("It holds AGW's secrets." if with_secrets else "It holds no secrets; --secrets includes them.")


def summary_of(contents: Contents) -> str:
    return f"{contents.messages:,} messages and {len(contents.attachments):,} attachments"
