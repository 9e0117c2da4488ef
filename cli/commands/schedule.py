"""`agw schedule`."""

from typing import Annotated, Any

import typer

from agw_actors.settings.time_zone import zone_named
from cli.api import Api, open_api
from cli.figures import local_time, zone_of
from cli.filters import RoomOption, ZoneOption
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples, given
from cli.output import print_json, print_table, shortened
from cli.rooms import room_id

app = typer.Typer(name="schedule", no_args_is_help=True, help="Post messages later, once or regularly.")

Id = Annotated[int, typer.Argument(help="The schedule's number.")]


@app.command(epilog=examples('agw schedule add "weekdays 9:30" "@writer sum up yesterday"'))
def add(
    when: Annotated[str, typer.Argument(help="Such as 'in 30m', 'every monday 9:00' or a cron rule.")],
    text: Annotated[str, typer.Argument(help="The message.")],
    room: RoomOption = None,
    time_zone: ZoneOption = None,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Add a schedule."""
    with open_api(home) as api:
        body = given(when=when, content=text, task_id=room_id(api, room), time_zone=time_zone)
        added = api("POST", "schedules", body=body)
        print_json(added) if as_json else _print_schedules(api, [added])


@app.command("list", epilog=examples("agw schedule list"))
def list_(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """List the schedules."""
    with open_api(home) as api:
        schedules = api("GET", "schedules")
        print_json(schedules) if as_json else _print_schedules(api, schedules)


@app.command("set", epilog=examples("agw schedule set 3 --pause", 'agw schedule set 3 --when "daily 8:00"'))
def set_(
    number: Id,
    when: Annotated[str | None, typer.Option(help="Its new time.")] = None,
    text: Annotated[str | None, typer.Option(help="Its new message.")] = None,
    time_zone: ZoneOption = None,
    enabled: Annotated[bool | None, typer.Option("--resume/--pause", help="Whether it runs.")] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Change, pause or resume a schedule."""
    with open_api(home) as api:
        body = given(when=when, content=text, time_zone=time_zone, enabled=enabled)
        _print_schedules(api, [api("PUT", "schedules", number, body=body)])


@app.command(epilog=examples("agw schedule runs 3"))
def runs(number: Id, as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """Show when it ran, and whether the answers were delivered."""
    with open_api(home) as api:
        found, zone = api("GET", "schedules", number, "runs"), zone_of(api)
    rows = [
        (
            *(local_time(run[moment], zone) for moment in ("due_at", "ran_at", "delivered_at")),
            f"#{run['request_id']}" if run["request_id"] else "-",
            _outcome(run),
        )
        for run in found
    ]
    print_json(found) if as_json else print_table([("DUE", "RAN", "DELIVERED", "MESSAGE", "OUTCOME"), *rows])


@app.command(epilog=examples("agw schedule remove 3"))
def remove(number: Id, home: HomeOption = DEFAULT_HOME) -> None:
    """Remove a schedule."""
    with open_api(home) as api:
        api("DELETE", "schedules", number)
    print(f"Removed schedule {number}.")


def _print_schedules(api: Api, schedules: list[dict[str, Any]]) -> None:
    if not schedules:
        print("No schedules. `agw schedule add` adds one.")
        return
    rooms = {room["id"]: room["name"] for room in api("GET", "rooms")}
    rows = [("ID", "WHEN", "NEXT", "LAST RUN", "ROOM", "CREATOR", "MESSAGE")]
    for each in schedules:
        upcoming = f"{local_time(each['next_at'], zone_named(each['time_zone']))} {each['time_zone']}"
        rows.append(
            (
                str(each["id"]),
                each["when"],
                upcoming if each["next_at"] else each["state"],
                _outcome(each["last_run"]) if each["last_run"] else "-",
                rooms.get(each["task_id"], each["task_id"]),
                each["creator"],
                shortened(each["content"]),
            )
        )
    print_table(rows)


def _outcome(run: dict[str, Any]) -> str:
    return str(run["delivery"] or f"skipped: {run['skipped']}").replace("_", " ")
