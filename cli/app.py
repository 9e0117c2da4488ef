"""`agw` itself. It imports only the command that was asked for, so that the quick ones stay quick."""

import io
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer
from typer.core import TyperCommand, TyperGroup

from agw_actors.domain.errors import Refused
from cli.exit_codes import Exit, exit_code_of
from cli.options import examples

SECTIONS = {
    "Running": ("setup", "up", "down", "status", "doctor", "service", "join"),
    "The team": ("agent", "channel", "apply", "voice", "mock"),
    "Work": ("chat", "task", "schedule", "budget", "guardian"),
    "History": ("logs", "trace", "stats", "timeline", "sql", "export", "backup", "restore"),
    "Access": ("password", "token"),
}
_SECTION_OF = {name: section for section, names in SECTIONS.items() for name in names}
# Guesses for which Typer has no suggestion, or a wrong one.
_MEANT = {"help": "--help", "version": "--version", "start": "up", "stop": "down", "init": "setup"}


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may not know every character of an answer.
    asked = sys.argv[1] if len(sys.argv) > 1 else ""
    if asked in _MEANT:
        print(f"Error: There is no command `agw {asked}`. Use `agw {_MEANT[asked]}`.", file=sys.stderr)
        sys.exit(Exit.WRONG_USE)
    needed = [] if asked == "--version" else [asked] if asked in _SECTION_OF else _SECTION_OF
    try:
        command_line(needed)(prog_name="agw")
    except (Refused, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(exit_code_of(error))


def command_line(names: Iterable[str] = _SECTION_OF) -> TyperGroup:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog=examples("agw up --demo", "agw setup", "agw agent add --help"),
    )
    for name in names:
        app.add_typer(import_module(f"cli.commands.{name}").app)
    root = typer.main.get_command(app)
    assert isinstance(root, TyperGroup)
    root.commands = {name: root.commands[name] for name in names}  # Typer would list groups last.
    for name, command in root.commands.items():
        assert isinstance(command, TyperCommand | TyperGroup)
        command.rich_help_panel = _SECTION_OF[name]
    return root


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"agw {version('agw')}")
        raise typer.Exit(Exit.DONE)


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Agent Gateway: a team of different AI agents in one Feishu group or web page."""
