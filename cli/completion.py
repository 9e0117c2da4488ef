"""What Tab offers for a name."""

from collections.abc import Callable
from contextlib import suppress

import typer

from agw_actors.domain.errors import Refused
from agw_actors.settings.home import Home
from agw_actors.settings.running import running_gateway
from cli.api import running_api
from cli.options import DEFAULT_HOME


def names_of(kind: str) -> Callable[[typer.Context], list[str]]:
    """Only a gateway that is ready is asked, since Tab must not wait."""

    def complete(context: typer.Context) -> list[str]:
        home = context.params.get("home") or DEFAULT_HOME
        with suppress(Refused, OSError):
            if (running := running_gateway(Home.at(home))) and running.ready:
                return [each["name"] for each in running_api(home)("GET", kind) if _is_one_word(each["name"])]
        return []

    return complete


def _is_one_word(name: str) -> bool:
    """The shell puts it on the line unquoted, and anybody in a chat can name a task."""
    return all(character.isalnum() or character in "_-." for character in name)
