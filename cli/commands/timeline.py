"""`agw timeline`."""

from datetime import datetime
from typing import Annotated, Any

import typer

from cli.api import open_api
from cli.figures import seconds_between, seconds_text
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import print_json, print_table, shortened
from cli.rooms import room_id

app = typer.Typer()

_BAR_WIDTH = 30


@app.command(epilog=examples('agw timeline "Release notes"'))
def timeline(
    task: Annotated[str, typer.Argument(help="The task's name or id.")],
    limit: Annotated[int, typer.Option("--limit", "-n", help="How many of its last requests.")] = 5,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Show a task's turns in time. Solid bars are the critical path, which decided how long it took."""
    with open_api(home) as api:
        timelines = api("GET", "tasks", room_id(api, task), "timeline", limit=limit)
    if as_json:
        print_json(timelines)
        return
    for each in timelines:
        print(f"Request {each['request_id']}, {seconds_text(each['seconds'])}: {shortened(each['excerpt'])}")
        print_table([_span_row(span, each) for span in each["spans"]])
        print()
    print("Solid bars are the critical path." if timelines else "No turns yet.")


def _span_row(span: dict[str, Any], whole: dict[str, Any]) -> tuple[str, ...]:
    began = min(datetime.fromisoformat(each["created_at"]) for each in whole["spans"])
    start, end = (
        int(
            (datetime.fromisoformat(span[edge]) - began).total_seconds()
            / (whole["seconds"] or 1)
            * (_BAR_WIDTH - 1)
        )
        for edge in ("started_at", "ended_at")
    )
    bar = ("·" * start + ("█" if span["critical"] else "░") * (end - start + 1)).ljust(_BAR_WIDTH, "·")
    what = f"#{span['card']} {shortened(span['brief'] or '', 40)}" if span["card"] else span["purpose"]
    return span["agent"], bar, seconds_between(span["started_at"], span["ended_at"]), span["state"], what
