"""`agw restore`."""

from pathlib import Path
from typing import Annotated

import typer

from agw_actors.settings.home import Home
from agw_actors.settings.running import exclusive_use
from agw_actors.store.backups import restore_backup
from cli.commands.backup import summary_of
from cli.exports import Force
from cli.options import DEFAULT_HOME, HomeOption, examples
from cli.progress import progress_bar

app = typer.Typer()


@app.command(epilog=examples("agw restore agw.zip --home ~/.agw-new"))
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="What `agw backup` wrote.")],
    force: Force = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Restore a backup into a home whose gateway is stopped."""
    from agw_actors.runtime.processes import Offspring

    folder = Home.at(home)
    with exclusive_use(folder), progress_bar("Restoring") as progress:
        Offspring(folder).end()  # A killed gateway's ledger may still hold the database.
        restored = restore_backup(folder, file, progress, replace=force)
    contents = restored.contents
    print(f"Restored {summary_of(contents)} to {folder.path}.")
    if restored.replaced:
        print(f"What was there is in {restored.replaced}.")
    if contents.open_turns or contents.unsent:
        print(
            f"Open turns ({contents.open_turns:,}) and unsent posts ({contents.unsent:,}) go on at the start."
        )
    if restored.lacking_secrets:
        print(f"Set the secrets again of: {', '.join(restored.lacking_secrets)}.")
    if restored.tokens:
        print(f"Tokens are not restored. `agw token create` makes them again: {', '.join(restored.tokens)}.")
