"""The entry point. It imports only the command that was asked for, so that the quick ones stay quick."""

import io
import sys
from importlib import import_module
from typing import Annotated

_COMMANDS = {
    "setup": "cli.setup",
    "up": "cli.up",
    "join": "cli.join",
    "down": "cli.gateway",
    "status": "cli.gateway",
    "password": "cli.gateway",
    "service": "cli.service",
    "token": "cli.token",
    "doctor": "cli.doctor",
    "chat": "cli.chat",
    "agent": "cli.agent",
    "channel": "cli.channel",
    "task": "cli.task",
    "schedule": "cli.schedule",
    "budget": "cli.budget",
    "stats": "cli.stats",
    "timeline": "cli.stats",
    "logs": "cli.logs",
    "trace": "cli.logs",
    "sql": "cli.archive",
    "export": "cli.archive",
    "backup": "cli.archive",
    "restore": "cli.archive",
    "apply": "cli.apply",
    "voice": "cli.voice",
    "mock": "cli.mock",
    "guardian": "cli.guardian",
}


def main() -> None:
    if sys.argv[1:] == ["guardian", "hook"]:  # It runs before each tool call, and cannot wait for Typer.
        import_module("agw_actors.guardian.hook").main()
    else:
        _run_command()


def _run_command() -> None:
    import typer

    from agw_actors.domain.errors import Refused

    def show_version(wanted: bool) -> None:
        if wanted:
            from importlib.metadata import version

            print(f"agw {version('agw')}")
            raise typer.Exit

    def options(
        version: Annotated[
            bool, typer.Option("--version", callback=show_version, is_eager=True, help="Show the version.")
        ] = False,
    ) -> None:
        """Agent Gateway: a team of different AI agents in one Feishu group or web page."""

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may not know every character of an answer.
    app = typer.Typer(callback=options, no_args_is_help=True, pretty_exceptions_enable=False)
    asked = sys.argv[1] if len(sys.argv) > 1 else ""
    if asked != "--version":
        for module in [_COMMANDS[asked]] if asked in _COMMANDS else dict.fromkeys(_COMMANDS.values()):
            app.add_typer(import_module(module).app)
    try:
        app(prog_name="agw")
    except (Refused, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
