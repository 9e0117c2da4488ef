"""`agw budget`."""

from typing import Annotated, Any

import typer

from agw_actors.domain.budgets import amount_text, read_amount
from agw_actors.domain.errors import Conflict, NotFound
from cli.api import open_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import print_json, print_table

app = typer.Typer(name="budget", no_args_is_help=True, help="Show the budgets, and raise a cap.")


@app.command("list", epilog=examples("agw budget list"))
def list_(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """Show today's budgets, and those of the work that is open."""
    with open_api(home) as api:
        budgets = api("GET", "budgets")
    print_json(budgets) if as_json else _print_budgets(budgets)


@app.command("raise", epilog=examples("agw budget raise day '$20'", "agw budget raise coder 500k"))
def raise_(
    whose: Annotated[str, typer.Argument(help="day, an agent's or a task's name, or a request's id.")],
    amount: Annotated[
        str | None, typer.Argument(help="Such as 500k or '20 usd'. By default, as much again.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Raise a cap for that day, task or request alone. The work that it held goes on."""
    if (read := (None, None) if amount is None else read_amount(amount)) is None:
        raise typer.BadParameter("write it like 500k or '20 usd'", param_hint="AMOUNT")
    cap, measure = read
    with open_api(home) as api:
        named = [
            each
            for each in api("GET", "budgets")
            if whose.lower() in ((each["name"] or each["scope"]).lower(), each["id"].lower())
            and measure in (None, each["measure"])
        ]
        if not (chosen := [each for each in named if each["held_turns"]] or named):
            raise NotFound(f"There is no such budget for {whose!r}. `agw budget list` shows them.")
        if len(chosen) > 1:
            raise Conflict(f"Name one of them: {', '.join(each['id'] for each in chosen)}.")
        _print_budgets(api("POST", "budgets", "raise", body={"id": chosen[0]["id"], "cap": cap}))


def _print_budgets(budgets: list[dict[str, Any]]) -> None:
    if not budgets:
        print("No budget applies now. Caps are set under `budgets` in the settings, and for each agent.")
        return
    rows = [
        (
            f"{each['scope']} {each['name']}",
            amount_text(each["spent"], each["measure"]),
            amount_text(each["cap"], each["measure"]),
            each["state"],
            str(each["held_turns"]),
        )
        for each in budgets
    ]
    print_table([("BUDGET", "SPENT", "CAP", "STATE", "HELD TURNS"), *rows])
