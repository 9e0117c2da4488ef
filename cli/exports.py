"""What the commands share that take files out of the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from agw_actors.domain.errors import Conflict, NotFound
from agw_actors.settings.home import Home
from cli.api import Api, open_api

View = Literal["messages", "turns", "cards", "bindings", "approvals", "rooms"]
Force = Annotated[bool, typer.Option("--force", help="Replace what is there.")]
_COPY_SECONDS = 3_600


@contextmanager
def existing_home(home: Path) -> Iterator[Api]:
    """A mistyped home must not pass for an empty one."""
    if not Home.at(home).ledger.exists():
        raise NotFound(f"There is no ledger in {Home.at(home).path}.")
    with open_api(home, _COPY_SECONDS) as api:
        yield api


@contextmanager
def fetched(home: Path, exports: list[dict[str, Any]]) -> Iterator[dict[str, Path]]:
    """By view. A command is beside the home, so it need not download them."""
    files = {Path(each["name"]).stem: Home.at(home).exports / each["id"] for each in exports}
    try:
        yield files
    finally:
        for path in files.values():
            path.unlink(missing_ok=True)


def check_target(file: Path, force: bool) -> None:
    if not file.parent.is_dir():
        raise NotFound(f"There is no folder {file.parent}.")
    if file.exists() and not force:
        raise Conflict(f"{file} exists. --force replaces it.")
