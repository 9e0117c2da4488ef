"""`agw stats`."""

from typing import Annotated, Any, Literal

import typer

from cli.api import open_api
from cli.figures import cost_text, count_text, seconds_text
from cli.filters import RoomOption, SinceOption, UntilOption, ZoneOption, period
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import print_json, print_table
from cli.rooms import room_id

app = typer.Typer()

_TIMES = ("queue_wait", "first_token", "duration")


@app.command(
    epilog=examples("agw stats", "agw stats --by day --since 7d", 'agw stats --task "Release notes"')
)
def stats(
    by: Annotated[
        Literal["agent", "person", "room", "task", "day"], typer.Option(help="The rows.")
    ] = "agent",
    since: SinceOption = None,
    until: UntilOption = None,
    agent: Annotated[str | None, typer.Option(help="Only this agent's turns.")] = None,
    person: Annotated[str | None, typer.Option(help="Only the requests of the person with this id.")] = None,
    room: RoomOption = None,
    time_zone: ZoneOption = None,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Show turns, failures, times, tokens and cost."""
    chosen = period(since, until, time_zone)
    with open_api(home) as api:
        report = api(
            "GET", "stats", by=by, agent=agent, person_id=person, task_id=room_id(api, room), **chosen
        )
    total = report["total"]
    if as_json:
        print_json(report)
    elif not total["turns"]:
        print("No turns.")
    else:
        head = (by.upper(), "TURNS", "FAILED", "WAIT", "FIRST TOKEN", "DURATION", "INPUT", "OUTPUT", "COST")
        print_table([head, *map(_figures_row, report["rows"]), _figures_row(total | {"name": "Total"})])
        print(f"\nTimes are the median / the 95th percentile. Days are those of {report['time_zone']}.")
        if total["turns_without_cost"]:
            print(f"Turns of unknown cost: {total['turns_without_cost']:,}. A + marks a sum that lacks some.")
            print("For a backend that reports only tokens, `agw agent set` takes prices.")


def _figures_row(figures: dict[str, Any]) -> tuple[str, ...]:
    times = (figures[name] for name in _TIMES)
    is_partial = figures["cost"] is not None and figures["turns_without_cost"] > 0
    lacks_tokens = figures["input_tokens"] is not None and figures["turns_without_tokens"] > 0
    return (
        figures["name"],
        count_text(figures["turns"]),
        count_text(figures["failures"]),
        *(f"{seconds_text(time['p50'])} / {seconds_text(time['p95'])}" if time else "-" for time in times),
        count_text(figures["input_tokens"]) + "+" * lacks_tokens,
        count_text(figures["output_tokens"]) + "+" * lacks_tokens,
        cost_text(figures["cost"]) + "+" * is_partial,
    )
