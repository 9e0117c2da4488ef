"""`agw sql`."""

import json
import sys
from typing import Annotated, get_args

import typer

from cli.exports import View, existing_home, fetched
from cli.figures import zone_of
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import print_json, print_table, shortened

app = typer.Typer()

_LONGEST_CELL = 120


@app.command(
    epilog=examples('agw sql "SELECT agent, sum(cost) FROM turns GROUP BY ALL"', 'agw sql "DESCRIBE turns"')
)
def sql(
    query: Annotated[str | None, typer.Argument(help="Without it, it is read from a pipe.")] = None,
    timeout: Annotated[float, typer.Option(min=0, help="Seconds until the query is stopped.")] = 30,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Run read-only SQL over the views messages, turns, cards, bindings, approvals and rooms."""
    from agw_actors.store.sandbox import run_sandboxed, views_read_by

    query = sys.stdin.read() if query is None else query
    views = views_read_by(query, get_args(View))
    # For `SHOW TABLES`, they must all be there, but need no rows.
    wanted = {"view": views} if views else {"view": get_args(View), "until": "1970-01-01"}
    with existing_home(home) as api:
        zone, exports = zone_of(api), api("POST", "exports", format="parquet", **wanted)
    with fetched(home, exports) as files:
        result = run_sandboxed(query, {view: str(path) for view, path in files.items()}, str(zone), timeout)
    if as_json:
        print_json([dict(zip(_distinct(result["columns"]), row, strict=True)) for row in result["rows"]])
    else:
        print_table([result["columns"], *([_cell(value) for value in row] for row in result["rows"])])


def _distinct(columns: list[str]) -> list[str]:
    repeats = [columns[:place].count(name) for place, name in enumerate(columns)]
    return [f"{name}_{count}" if count else name for name, count in zip(columns, repeats, strict=True)]


def _cell(value: object) -> str:
    if value is None:
        return "NULL"
    return shortened(
        value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), _LONGEST_CELL
    )
