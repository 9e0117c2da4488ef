"""`agw task`."""

from typing import Annotated, Any

import typer

from agw_actors.domain.errors import Refused
from cli.api import Api, id_of_named, open_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption
from cli.output import print_json, print_table, shortened

app = typer.Typer()
task = typer.Typer(no_args_is_help=True, help="Add, list, change and remove tasks, and show their boards.")
app.add_typer(task, name="task")

Name = Annotated[str, typer.Argument(help="The task's name or id.")]


@task.command(epilog='Example: agw task add "Release notes" --goal "Write the notes for 2.0"')
def add(
    name: Annotated[str, typer.Argument(help="The task's name.")],
    goal: Annotated[str, typer.Option(help="The master starts on it at once.")] = "",
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Create a task. `agw chat --room NAME` talks in it."""
    with open_api(home) as api:
        created = api("POST", "tasks", body={"name": name, "goal": goal})
    if as_json:
        print_json(created)
    else:
        _print_tasks([created])
        if goal and created["status"] == "idle":
            raise Refused(
                "There is no master to start on the goal. `agw agent set NAME --master` chooses one."
            )


@task.command("list")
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


@task.command()
def board(name: Name, as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """Show a task's cards."""
    with open_api(home) as api:
        cards = api("GET", "tasks", _id_of(api, name), "board")
    if as_json:
        print_json(cards)
    elif not cards:
        print("No cards yet.")
    else:
        print_table([("CARD", "AGENT", "STATE", "AFTER", "BRIEF"), *map(_row_of, cards)])


@task.command("set", epilog='Example: agw task set "Release notes" --pause')
def set_(
    name: Name,
    new_name: Annotated[str | None, typer.Option("--name", help="Rename it.")] = None,
    pause: Annotated[
        bool | None, typer.Option("--pause/--resume", help="Start no more cards, or go on.")
    ] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Rename, pause or resume a task."""
    if new_name is None and pause is None:
        raise typer.BadParameter("give --name, --pause or --resume")
    with open_api(home) as api:
        task_id = _id_of(api, name)
        if new_name is not None:
            changed = api("PUT", "tasks", task_id, body={"name": new_name})
        if pause is not None:
            changed = api("POST", "tasks", task_id, "pause" if pause else "resume")
    _print_tasks([changed])


@task.command()
def remove(name: Name, home: HomeOption = DEFAULT_HOME) -> None:
    """Stop a task's work, and delete it."""
    with open_api(home) as api:
        api("DELETE", "tasks", _id_of(api, name))
    print(f"Removed {name}. `agw task restore` brings it back.")


@task.command()
def restore(name: Name, home: HomeOption = DEFAULT_HOME) -> None:
    """Bring a deleted task back, with its transcript and its board."""
    with open_api(home) as api:
        _print_tasks([api("POST", "tasks", _id_of(api, name, deleted=True), "restore")])


@task.command()
def purge(name: Name, home: HomeOption = DEFAULT_HOME) -> None:
    """Erase a deleted task for good, without waiting for it to expire."""
    with open_api(home) as api:
        api("POST", "tasks", _id_of(api, name, deleted=True), "purge")
    print(f"Erased {name}.")


def _id_of(api: Api, name: str, *, deleted: bool = False) -> str:
    return id_of_named(api("GET", "tasks", deleted=deleted), name, "deleted task" if deleted else "task")


def _print_tasks(tasks: list[dict[str, Any]]) -> None:
    if tasks:
        print_table(
            [("TASK", "STATUS", "ID"), *((task["name"], task["status"], task["id"]) for task in tasks)]
        )
    else:
        print("No tasks.")


def _row_of(card: dict[str, Any]) -> tuple[str, ...]:
    return (
        f"#{card['id']}",
        card["agent"],
        card["state"],
        ", ".join(f"#{n}" for n in card["depends_on"]),
        shortened(card["brief"]),
    )
