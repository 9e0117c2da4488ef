"""`agw agent`."""

import re
from typing import Annotated

import typer

from agw_actors.domain.errors import Conflict, NotFound, Refused
from cli.api import open_api
from cli.completion import names_of
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples, fields_given
from cli.output import plain, print_json
from cli.programs import as_workspace, choose_program
from cli.team_tables import print_agents

app = typer.Typer(name="agent", no_args_is_help=True, help="Add, list, change and remove agents.")


_NAME = typer.Argument(help="What people write after the @.", autocompletion=names_of("agents"))


def configure(
    context: typer.Context,
    name: Annotated[str | None, _NAME] = None,
    type: Annotated[
        str | None, typer.Option("--type", help="opencode, nanobot, hermes, openclaw, acp, openai or mock.")
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(help="The backend's address. For openai it ends in /v1.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="By default the backend's. For opencode: provider/model.")
    ] = None,
    api_key: Annotated[str | None, typer.Option(help="The backend's key or token, or '${VARIABLE}'.")] = None,
    user_name: Annotated[
        str | None, typer.Option(help="For opencode's server. By default, opencode.")
    ] = None,
    password: Annotated[str | None, typer.Option(help="The backend's password, or '${VARIABLE}'.")] = None,
    workspace: Annotated[
        str | None, typer.Option(help="The folder that it works in, on the backend's machine.")
    ] = None,
    isolation: Annotated[
        str | None, typer.Option(help="none, or worktree: a git branch and worktree for each task.")
    ] = None,
    command: Annotated[str | None, typer.Option(help="For acp: a command line, or a preset's name.")] = None,
    node: Annotated[
        str | None, typer.Option(help="In a cluster: the machine with its backend and workspace.")
    ] = None,
    session_field: Annotated[
        str | None, typer.Option(help="For openai: the body field for a session id.")
    ] = None,
    session_header: Annotated[
        str | None, typer.Option(help="For openai: the header for a session id.")
    ] = None,
    description: Annotated[str | None, typer.Option(help="What the other agents are told about it.")] = None,
    instructions: Annotated[str | None, typer.Option(help="Its standing instructions.")] = None,
    aliases: Annotated[
        list[str] | None, typer.Option("--alias", help="Another name. May be repeated.")
    ] = None,
    max_parallel: Annotated[int | None, typer.Option(help="How many rooms it serves at once.")] = None,
    policy: Annotated[
        str | None, typer.Option(help="For its requests for permission: guarded, ask, read_only or trusted.")
    ] = None,
    only_chats: Annotated[
        list[str] | None, typer.Option("--only-chat", help="Serve only this chat. May be repeated.")
    ] = None,
    only_people: Annotated[
        list[str] | None, typer.Option("--only-person", help="Serve only this person. May be repeated.")
    ] = None,
    open_chats: Annotated[
        list[str] | None, typer.Option("--open-chat", help="Let this chat's members use its tools.")
    ] = None,
    input_price: Annotated[
        float | None, typer.Option(help="Dollars for a million input tokens, if the backend reports no cost.")
    ] = None,
    output_price: Annotated[float | None, typer.Option(help="The same for output tokens.")] = None,
    day_tokens: Annotated[int | None, typer.Option(help="Its cap on tokens a day. 0 is none.")] = None,
    day_cost: Annotated[float | None, typer.Option(help="Its cap on dollars a day. 0 is none.")] = None,
    is_master: Annotated[
        bool | None,
        typer.Option("--master/--no-master", help="It plans tasks, and answers what names nobody."),
    ] = None,
    enabled: Annotated[bool | None, typer.Option("--enable/--disable", help="Whether it gets turns.")] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    fields = fields_given(context)
    is_new = context.info_name == "add"
    if is_new and type is None:
        fields = choose_program(fields)
    if "name" not in fields:
        raise typer.BadParameter("give the agent's name", param_hint="NAME")
    if workspace:
        fields["workspace"] = as_workspace(workspace)
    with open_api(home) as api:
        try:
            saved = api("POST", "agents", body=fields) if is_new else api("PUT", "agents", name, body=fields)
        except Refused as refusal:
            raise Refused(f"{refusal}{_advice_on(refusal, context)}") from None
        problem = api.problem_of(saved["name"]) if saved["enabled"] else None
        shown = api("GET", "agents", saved["name"], "config")
    print_agents([shown], running=api.url is not None)
    if problem and problem != shown["status"]["detail"]:
        print(f"It is saved, but its test failed: {plain(problem)}")


def _advice_on(refusal: Refused, context: typer.Context) -> str:
    """The gateway speaks of fields, and knows nothing of commands and flags."""
    if isinstance(refusal, NotFound):
        return " `agw agent list` shows them, and `agw agent add` adds one."
    if isinstance(refusal, Conflict):
        return " `agw agent set` changes an agent." * (context.info_name == "add")
    lacking = re.findall(r"\w+", str(refusal).partition(" needs: ")[2])
    flags = [each.opts[0] for each in context.command.params if each.name in lacking]
    return f" Give {' and '.join(flags)}." * bool(flags)


app.command(
    "add",
    help="Add an agent, and test it. Without --type, the programs on PATH are offered.",
    epilog=examples(
        "agw agent add",
        "agw agent add coder --type opencode --workspace ~/project --master",
        "agw agent add nano --type nanobot --endpoint ws://localhost:8765 --api-key KEY",
    ),
)(configure)
app.command(
    "set",
    help="Change just the settings given, and test it.",
    epilog=examples("agw agent set coder --master --alias dev", "agw agent set coder --disable"),
)(configure)


@app.command("list", epilog=examples("agw agent list"))
def list_(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """List the agents and their state."""
    with open_api(home) as api:
        agents = api("GET", "agents")
    if as_json:
        print_json(agents)
    else:
        print_agents(agents, running=api.url is not None)


@app.command(epilog=examples("agw agent remove coder"))
def remove(name: Annotated[str, _NAME], home: HomeOption = DEFAULT_HOME) -> None:
    """Remove an agent, and stop its work. What it said stays in the transcripts."""
    with open_api(home) as api:
        api("DELETE", "agents", name)
    print(f"Removed {name}.")
