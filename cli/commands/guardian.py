"""`agw guardian`. None of these commands needs a gateway."""

import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from agw_actors.domain.errors import Invalid, Refused
from agw_actors.guardian.errors import GuardianError
from agw_actors.guardian.install import Host, install_hook, install_server
from agw_actors.guardian.places import Places
from agw_actors.guardian.tools import Guardian
from cli.exit_codes import Exit
from cli.options import JsonOption, examples
from cli.output import plain, print_json, print_table

app = typer.Typer(
    name="guardian", no_args_is_help=True, help="Review what an agent will do, save files and restore them."
)

WorkspaceOption = Annotated[
    Path | None,
    typer.Option(exists=True, file_okay=False, help="The project. By default, the current folder."),
]
_LISTED = 20


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except GuardianError as error:
        raise Refused(plain(str(error))) from None


@app.command(epilog=examples("agw guardian mcp --workspace ~/project"))
@_refusals()
def mcp(workspace: WorkspaceOption = None) -> None:
    """Serve Guardian's tools to an agent, over MCP on standard input and output."""
    from agw_actors.guardian.server import build_server

    build_server(Guardian.here(workspace)).run()


@app.command(epilog=examples("agw guardian hook < call.json"))
def hook() -> None:
    """Review one tool call of Claude Code or Codex, as their PreToolUse hook."""
    from agw_actors.guardian.hook import main

    main()


@app.command(epilog=examples("agw guardian review 'git reset --hard'"))
@_refusals()
def review(
    action: Annotated[
        str, typer.Argument(help="A command, or a plan in plain words. `-` reads standard input.")
    ],
    file: Annotated[
        list[str] | None, typer.Option(help="A file that it will write. May be repeated.")
    ] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say how risky an action is, without running it. The exit status is 0 only for routine work."""
    if not (action := sys.stdin.read() if action == "-" else action).strip():
        raise Invalid("There is no action to review.")
    result = Guardian.here(workspace).review(action, None, file or [], allow_writes=True, allow_shell=True)
    if as_json:
        print_json(result)
    else:
        lines = [*result["reasons"], *(f"-> {step}" for step in result["recommendedNextSteps"])]
        print(plain("\n  ".join([f"{result['risk']} risk", *lines])))
    if not result["allowed"]:
        raise typer.Exit(Exit.FAILED)


@app.command(epilog=examples("agw guardian inspect", "agw guardian inspect --all --json"))
@_refusals()
def inspect(
    root: Annotated[list[str] | None, typer.Option(help="Another project. May be repeated.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List skills and what is not in use, too.")
    ] = False,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what this machine's agents are set up to run and reach, the riskiest first. It starts nothing."""
    guardian = Guardian.here(workspace)
    report = guardian.inspect(root or [], sys.maxsize, instructions=True)
    score = guardian.score(root or [], sys.maxsize)
    if as_json:
        print_json(report | {"surfaceScore": score})
        return
    findings = report["findings"]
    listed = [finding for finding in findings if everything or finding["risk"] != "info"]
    columns = ("risk", "host", "kind", "name", "status", "path", "evidence")
    if listed:
        rows = [[_near_home(finding.get(column, "")) for column in columns] for finding in listed]
        print_table([[column.upper() for column in columns], *rows])
    if hidden := len(findings) - len(listed):
        print(f"{hidden} more need no attention. --all lists them.")
    print("\n  ".join([f"Score {score['score']} of 100: {score['risk']} risk", *score["recommendations"]]))


def _near_home(text: str) -> str:
    home = f"{Path.home()}/"
    return "~/" + text.removeprefix(home) if text.startswith(home) else text


@app.command(epilog=examples("agw guardian restore", "agw guardian restore --file src/app.py"))
@_refusals()
def restore(
    id_: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A workflow, a session, or the undo of a restore.")
    ] = None,
    file: Annotated[
        str | None, typer.Option(help="Instead, put this file back to its newest checkpoint.")
    ] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put saved files back. With no ID and no file, list what can be restored."""
    guardian = Guardian.here(workspace)
    if id_ and file:
        raise Invalid("Give an ID or --file, not both.")
    if id_:
        result = guardian.restore_workflow(id_)
    elif file:
        result = guardian.restore_latest(file)
    else:
        (print_json if as_json else _print_history)(guardian.history(_LISTED))
        return
    if as_json:
        print_json(result)
    else:
        _print_restored(result.get("restoreResults", [result | {"filePath": file}]), result.get("undoId"))
    if not result["success"]:
        raise typer.Exit(Exit.FAILED)


def _print_restored(files: list[dict[str, Any]], undo: str | None) -> None:
    print_table([("ok" if one["success"] else "FAILED", one["filePath"], one["message"]) for one in files])
    if not files:
        print("That workflow saved no files.")
    if undo:
        print(f"To undo this: agw guardian restore {undo}")


def _print_history(sessions: list[dict[str, Any]]) -> None:
    if not sessions:
        print("Nothing has been saved in this folder.")
        return
    rows = [("ID", "SAVED", "FILES")]
    for session in sessions:
        files = session["files"]
        names = ", ".join(files[:3]) + f" and {len(files) - 3} more" * (len(files) > 3)
        rows.append((session["id"], f"{datetime.fromtimestamp(session['savedAt']):%Y-%m-%d %H:%M:%S}", names))
    print_table(rows)


@app.command(epilog=examples("agw guardian install opencode", "agw guardian install claude-code --hook"))
@_refusals()
def install(
    host: Annotated[Host, typer.Argument(help="The agent program.")],
    as_hook: Annotated[bool, typer.Option("--hook", help="Add the hook, not the MCP server.")] = False,
    project: Annotated[bool, typer.Option("--project", help="Only for the project in this folder.")] = False,
) -> None:
    """Add Guardian to an agent program's configuration. The rest of the file stays as it is."""
    started = Path(sys.argv[0]).absolute()
    agw = started if started.name == "agw" else Path(sysconfig.get_path("scripts"), "agw")
    add, what = (install_hook, "hook") if as_hook else (install_server, "MCP server")
    path, changed = add(host, Places.here(Path.cwd()), agw, in_project=project)
    if not changed:
        print(f"{path} already has Guardian's {what}.")
        return
    print(f"Added Guardian's {what} to {path}. Restart {host} to use it.")
    if as_hook and host == "codex":
        print("Codex skips a new hook until you trust it: type /hooks there.")


@app.command(epilog=examples("agw guardian demo"))
@_refusals()
def demo() -> None:
    """Watch a review, a checkpoint and a restore, in a temporary folder."""
    from cli.guardian_demo import run_demo

    run_demo()
