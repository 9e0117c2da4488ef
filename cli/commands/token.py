"""`agw token`."""

import sys
from typing import Annotated

import typer

from cli.api import open_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import print_json, print_table
from cli.rooms import id_of_named

app = typer.Typer(
    name="token", no_args_is_help=True, help="Create, list and revoke API tokens for scripts and CI."
)


@app.command(epilog=examples("agw token create ci --room releases"))
def create(
    name: Annotated[str, typer.Argument(help="Its messages carry this name.")],
    room: Annotated[
        list[str] | None, typer.Option(help="Limits it to this room, by id or name. May be repeated.")
    ] = None,
    admin: Annotated[bool, typer.Option("--admin", help="Let it do all that the admin can.")] = False,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Make a token, and print it this once."""
    with open_api(home) as api:
        rooms = [id_of_named(api("GET", "rooms"), wanted, "room") for wanted in room or ()]
        made = api("POST", "tokens", body={"name": name, "rooms": rooms, "is_admin": admin})
    if as_json:
        print_json(made)
    else:
        print(made["token"])  # Alone on its stream, for `AGW_TOKEN=$(agw token create ci)`.
        print(f"It is not shown again. `agw token revoke {name}` ends it.", file=sys.stderr)


@app.command("list", epilog=examples("agw token list"))
def list_(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """List the tokens."""
    with open_api(home) as api:
        tokens, names = api("GET", "tokens"), {room["id"]: room["name"] for room in api("GET", "rooms")}
    if as_json:
        print_json(tokens)
    elif tokens:
        rows = [("TOKEN", "RIGHTS", "ROOMS", "CREATED")]
        for each in tokens:
            rooms = ", ".join(names.get(room_id, room_id) for room_id in each["rooms"]) or "all"
            rights = "admin" if each["is_admin"] else "member"
            rows.append((each["name"], rights, rooms, each["created_at"][:10]))
        print_table(rows)
    else:
        print("No tokens. `agw token create NAME` makes one.")


@app.command(epilog=examples("agw token revoke ci"))
def revoke(
    name: Annotated[str, typer.Argument(help="The token's name.")], home: HomeOption = DEFAULT_HOME
) -> None:
    """End a token at once."""
    with open_api(home) as api:
        api("DELETE", "tokens", name)
    print(f"The token {name} no longer works.")
