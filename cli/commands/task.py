"""`agw task`."""

from typing import Annotated, Any

import typer

from agw_actors.domain.errors import Refused
from cli.api import Api, open_api
from cli.completion import names_of
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import print_json, print_table, shortened
from cli.rooms import id_of_named

app = typer.Typer(
    name="task", no_args_is_help=True, help="Add, list, change and remove tasks, and show their boards."
)

Name = Annotated[str, typer.Argument(help="The task's name or id.", autocompletion=names_of("tasks"))]


@app.command(epilog=examples('agw task add "Release notes" --goal "Write the notes for 2.0"'))
def add(
    name: Annotated[str, typer.Argument(help="The task's name.")],
    goal: Annotated[str, typer.Option(help="The master starts on it at once.")] = "",
    confirm: Annotated[bool, typer.Option("--confirm", help="Hold each plan for a yes.")] = False,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Create a task. `agw chat --room NAME` talks in it."""
    with open_api(home) as api:
        created = api("POST", "tasks", body={"name": name, "goal": goal, "confirm": confirm})
    if as_json:
        print_json(created)
    else:
        _print_tasks([created])
        if goal and created["status"] == "idle":
            raise Refused(
                "There is no master to start on the goal. `agw agent set NAME --master` chooses one."
            )


@app.command("list", epilog=examples("agw task list", "agw task list --deleted"))
def list_(
    deleted: Annotated[bool, typer.Option("--deleted", help="List the deleted ones.")] = False,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """List the tasks."""
    with open_api(home) as api:
        tasks = api("GET", "tasks", deleted=deleted)
    if as_json:
        print_json(tasks)
    else:
        _print_tasks(tasks)


@app.command(epilog=examples('agw task board "Release notes"'))
def board(name: Name, as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """Show a task's cards."""
    with open_api(home) as api:
        cards = api("GET", "tasks", _id_of(api, name), "board")
    if as_json:
        print_json(cards)
    elif not cards:
        print("No cards yet.")
    else:
        _print_cards(cards)


@app.command(
    epilog=examples(
        'agw task plan "Release notes" --start',
        'agw task plan "Release notes" --revise "Leave the screenshots out"',
    )
)
def plan(
    name: Name,
    start: Annotated[bool, typer.Option("--start", help="Open its cards.")] = False,
    revise: Annotated[str | None, typer.Option(help="Send it back, saying what to change.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Show the plan that waits for a yes, start it, or send it back."""
    if start and revise is not None:
        raise typer.BadParameter("give --start or --revise, not both")
    with open_api(home) as api:
        route = ("tasks", _id_of(api, name), "plan")
        if start:
            reply, told = api("POST", *route, "start"), "The plan has started."
        elif revise is not None:
            reply, told = api("POST", *route, "revise", body={"text": revise}), "The master has it back."
        else:
            reply, told = api("GET", *route), "No plan waits for a yes."
    if as_json:
        print_json(reply)
    elif reply.get("cards"):
        _print_cards([card | {"state": "planned"} for card in reply["cards"]])
    else:
        print(told)


@app.command("set", epilog=examples('agw task set "Release notes" --pause'))
def set_(
    name: Name,
    new_name: Annotated[str | None, typer.Option("--name", help="Rename it.")] = None,
    pause: Annotated[
        bool | None, typer.Option("--pause/--resume", help="Start no more cards, or go on.")
    ] = None,
    confirm: Annotated[
        bool | None, typer.Option("--confirm/--no-confirm", help="Hold each plan for a yes, or not.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Rename, pause or resume a task, or have it hold its plans."""
    if new_name is None and pause is None and confirm is None:
        raise typer.BadParameter("give --name, --pause, --resume, --confirm or --no-confirm")
    with open_api(home) as api:
        task_id = _id_of(api, name)
        if new_name is not None:
            api("PUT", "tasks", task_id, body={"name": new_name})
        if confirm is not None:
            api("PUT", "tasks", task_id, "plan", body={"confirm": confirm})
        if pause is not None:
            api("POST", "tasks", task_id, "pause" if pause else "resume")
        _print_tasks([task for task in api("GET", "tasks") if task["id"] == task_id])


@app.command(epilog=examples('agw task remove "Release notes"'))
def remove(name: Name, home: HomeOption = DEFAULT_HOME) -> None:
    """Stop a task's work, and delete it."""
    with open_api(home) as api:
        api("DELETE", "tasks", _id_of(api, name))
    print(f"Removed {name}. `agw task restore` brings it back.")


@app.command(epilog=examples('agw task restore "Release notes"'))
def restore(name: Name, home: HomeOption = DEFAULT_HOME) -> None:
    """Bring a deleted task back, with its transcript and its board."""
    with open_api(home) as api:
        _print_tasks([api("POST", "tasks", _id_of(api, name, deleted=True), "restore")])


@app.command(epilog=examples('agw task purge "Release notes"'))
def purge(name: Name, home: HomeOption = DEFAULT_HOME) -> None:
    """Erase a deleted task for good, without waiting for it to expire."""
    with open_api(home) as api:
        api("POST", "tasks", _id_of(api, name, deleted=True), "purge")
    print(f"Erased {name}.")


def _id_of(api: Api, name: str, *, deleted: bool = False) -> str:
    return id_of_named(api("GET", "tasks", deleted=deleted), name, "deleted task" if deleted else "task")


def _print_tasks(tasks: list[dict[str, Any]]) -> None:
    if tasks:
        has_branches = any(task.get("branch") for task in tasks)
        columns = ["name", "status", "id"] + ["branch"] * has_branches
        titles = ("TASK", *map(str.upper, columns[1:]))
        print_table([titles, *(tuple(task[column] or "" for column in columns) for task in tasks)])
    else:
        print("No tasks.")


def _print_cards(cards: list[dict[str, Any]]) -> None:
    print_table([("CARD", "AGENT", "STATE", "AFTER", "BRIEF"), *map(_row_of, cards)])


def _row_of(card: dict[str, Any]) -> tuple[str, ...]:
    return (
        f"#{card['id']}",
        card["agent"],
        card["state"] + ", out of date" * card.get("outdated", False),
        ", ".join(f"#{n}" for n in card["depends_on"]),
        shortened(card["brief"]),
    )
