"""Offering the agent programs that are installed."""

import sys

import typer

from agw_actors.backends.installed import find_programs
from agw_actors.domain.errors import Invalid
from cli.output import print_table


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
    return ask_settings(program, fields, name)


def ask_settings(program: str, fields: dict[str, str], name: str | None = None) -> dict[str, str]:
    chosen = {**fields, "name": name or typer.prompt("Its name", default=program)}
    if "endpoint" in fields:
        chosen["endpoint"] = typer.prompt("Its address", default=fields["endpoint"])
        chosen["api_key"] = typer.prompt(
            "Its token", default="", hide_input=sys.stdin.isatty(), show_default=False
        )
    return chosen


def _as_flags(fields: dict[str, str]) -> str:
    return " ".join(f"--{field} {value}" for field, value in fields.items())
