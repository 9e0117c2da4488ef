"""`agw chat`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cli.api import Api, remote_api, running_api
from cli.exit_codes import Exit
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.rooms import id_of_named
from cli.talk import Talk

app = typer.Typer()

_EXIT_CODES = {"completed": Exit.DONE, "running": Exit.STILL_AT_WORK}


@app.command(
    epilog=examples(
        "agw chat",
        'agw chat --file error.png "@coder what is wrong here?"',
        'agw chat --room "Release notes" /board',
        'agw chat --url https://agw.example.com --wait --json "@coder check it"',
    )
)
def chat(
    text: Annotated[
        list[str] | None, typer.Argument(help="Without it: a conversation, or piped input.")
    ] = None,
    room: Annotated[str | None, typer.Option(help="A task's or a chat's name or id.")] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", exists=True, dir_okay=False, help="Attach it. May be repeated."),
    ] = None,
    url: Annotated[str | None, typer.Option(envvar="AGW_URL", help="A gateway on another machine.")] = None,
    token: Annotated[str | None, typer.Option(envvar="AGW_TOKEN", help="From `agw token create`.")] = None,
    wait: Annotated[
        bool, typer.Option("--wait", help="Wait on through restarts, parked approvals and spent budgets.")
    ] = False,
    timeout: Annotated[
        float | None, typer.Option(min=0, help="Stop waiting after so many seconds. The work goes on.")
    ] = None,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Talk to the team from the terminal. Fails if the request did."""
    api = remote_api(url or str(running_api(home).url), token) if url or token else running_api(home)
    talk = Talk(api, as_json=as_json, is_patient=wait, seconds=timeout)
    talk.room_id = room_id = talk.patiently(lambda: _room_id(api, room))
    for path in files or ():
        talk.attach(path)
    if not text and sys.stdin.isatty():
        for line in _typed_lines():
            _ask(talk, line)
        return
    state = _ask(talk, " ".join(text) if text else sys.stdin.read())
    if talk.room_id != room_id:
        print(f"To go on there: agw chat --room {talk.room_id}")
    raise typer.Exit(_EXIT_CODES.get(state, Exit.FAILED))


def _ask(talk: Talk, text: str) -> str:
    try:
        return talk.ask(text)
    except KeyboardInterrupt:
        stop = f"agw chat --room {talk.room_id} /cancelAll"
        print(f"\nThe work goes on. `agw logs` shows it, and `{stop}` stops it.", file=sys.stderr)
        raise


def _room_id(api: Api, wanted: str | None) -> str:
    rooms = api("GET", "rooms")
    if wanted in (None, "default"):  # A token that is limited to one room need not name it.
        return str(rooms[0]["id"]) if len(rooms) == 1 and wanted is None else "default"
    return id_of_named(rooms, str(wanted), "room")


def _typed_lines() -> Iterator[str]:
    print("Write to the team. /help lists commands; Ctrl+D leaves.")
    while True:
        try:
            if line := input("> ").strip():
                yield line
        except EOFError:
            print()
            return
