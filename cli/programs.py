"""Offering the agent programs that are installed."""

import sys
from pathlib import Path
from typing import Any

import typer

from agw_actors.backends.installed import find_programs
from agw_actors.domain.errors import Invalid
from cli.output import print_table

_BEFORE_ADDING = {
    "nanobot": "`nanobot gateway` must run. The token is channels.websocket.token in its config.json.",
    "hermes": "`hermes gateway run` must run, with API_SERVER_ENABLED=true. The token is its API_SERVER_KEY.",
    "openclaw": "`openclaw gateway` must run. The token is gateway.auth.token in its configuration.",
}


def choose_program(given: dict[str, Any]) -> dict[str, Any]:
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
    return ask_settings(program, fields, given)


def ask_settings(
    program: str, offered: dict[str, str], given: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Asks for what was not given, and offers the program's usual settings."""
    chosen = dict(given or {})

    def ask(field: str, question: str, default: str = "", *, hidden: bool = False) -> None:
        if field not in chosen:
            chosen[field] = typer.prompt(question, default, hide_input=hidden, show_default=bool(default))

    ask("name", "Its name", offered.get("name", program))
    if "endpoint" in offered:
        if advice := _BEFORE_ADDING.get(program):
            print(advice)
        ask("endpoint", "Its address", offered["endpoint"])
        ask("api_key", "Its token", hidden=sys.stdin.isatty())
    else:
        ask(
            "workspace", "The folder that it works in, or nothing for a new one", offered.get("workspace", "")
        )
        chosen["workspace"] = as_workspace(chosen["workspace"])
    if offered["type"] == "openai":
        ask("model", "The model's name", offered.get("model", ""))
    return offered | chosen


def as_workspace(typed: str) -> str:
    """A relative path means one from here. Any other may be on another machine, and stays as it is."""
    return str(Path(typed).resolve()) if typed and not typed.startswith(("/", "~", "$")) else typed


def _as_flags(fields: dict[str, str]) -> str:
    return " ".join(f"--{field} {value}" for field, value in fields.items())
