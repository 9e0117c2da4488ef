"""Finding the agent programs that are installed, and offering them."""

import shutil
import sys

import typer

from agw_actors.backends.acp.presets import PRESETS
from agw_actors.domain.errors import Invalid
from cli.output import print_table

# Programs that the user runs as servers, and where they listen unless told otherwise.
_SERVERS = {
    "nanobot": "ws://127.0.0.1:8765",
    "hermes": "http://127.0.0.1:8642",
    "openclaw": "ws://127.0.0.1:18789",
}

Offer = tuple[str, dict[str, str]]  # The program, and the settings of an agent that uses it.


def find_programs() -> list[Offer]:
    offers: list[Offer] = [("opencode", {"type": "opencode"})] if shutil.which("opencode") else []
    offers += [
        (name, {"type": name, "endpoint": url}) for name, url in _SERVERS.items() if shutil.which(name)
    ]
    offers += [
        (name, {"type": "acp", "command": name})
        for name, command in PRESETS.items()
        if shutil.which(command[0])
    ]
    return offers


def choose_program(name: str | None) -> dict[str, str]:
    offers = find_programs()
    if not offers:
        raise Invalid(
            "No agent program is on PATH. Give a name and --type; `agw agent add --help` has examples."
        )
    print("These agent programs are installed:")
    print_table(
        [(f"{number}.", program, _as_flags(fields)) for number, (program, fields) in enumerate(offers, 1)]
    )
    if not sys.stdin.isatty():
        raise Invalid("Add one with `agw agent add NAME` and its flags.")
    while not 0 < (number := typer.prompt("Which one", default=1, type=int)) <= len(offers):
        print(f"Choose from 1 to {len(offers)}.")
    program, fields = offers[number - 1]
    chosen = {**fields, "name": name or typer.prompt("Its name", default=program)}
    if "endpoint" in fields:
        chosen["endpoint"] = typer.prompt("Its address", default=fields["endpoint"])
        chosen["api_key"] = typer.prompt("Its token", default="", hide_input=True, show_default=False)
    return chosen


def _as_flags(fields: dict[str, str]) -> str:
    return " ".join(f"--{field} {value}" for field, value in fields.items())
