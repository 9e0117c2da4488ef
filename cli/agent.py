"""`agw agent`."""

from typing import Annotated

import typer

from cli.api import open_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, given
from cli.output import plain, print_agents, print_json
from cli.programs import choose_program

app = typer.Typer()
agent = typer.Typer(no_args_is_help=True, help="Add, list, change and remove agents.")
app.add_typer(agent, name="agent")


Name = Annotated[str, typer.Argument(help="What people write after the @.")]


def configure(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="What people write after the @.")] = None,
    type_: Annotated[
        str | None, typer.Option("--type", help="opencode, nanobot, hermes, openclaw, acp, openai or mock.")
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(help="The backend's address. For openai it ends in /v1.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="For opencode: provider/model.")] = None,
    api_key: Annotated[str | None, typer.Option(help="The key, or '${VARIABLE}'.")] = None,
    user_name: Annotated[str | None, typer.Option(help="For opencode.")] = None,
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
    alias: Annotated[list[str] | None, typer.Option(help="Another name. May be repeated.")] = None,
    max_parallel: Annotated[int | None, typer.Option(help="How many rooms it serves at once.")] = None,
    policy: Annotated[
        str | None, typer.Option(help="For its requests for permission: guarded, ask, read_only or trusted.")
    ] = None,
    only_chat: Annotated[
        list[str] | None, typer.Option(help="Serve only this chat. May be repeated.")
    ] = None,
    only_person: Annotated[
        list[str] | None, typer.Option(help="Serve only this person. May be repeated.")
    ] = None,
    open_chat: Annotated[
        list[str] | None, typer.Option(help="Let this chat's members use its tools.")
    ] = None,
    input_price: Annotated[
        float | None, typer.Option(help="Dollars for a million input tokens, if the backend reports no cost.")
    ] = None,
    output_price: Annotated[float | None, typer.Option(help="The same for output tokens.")] = None,
    day_tokens: Annotated[int | None, typer.Option(help="Its cap on tokens a day. 0 is none.")] = None,
    day_cost: Annotated[float | None, typer.Option(help="Its cap on dollars a day. 0 is none.")] = None,
    master: Annotated[bool | None, typer.Option("--master/--no-master", help="It answers the rest.")] = None,
    enabled: Annotated[bool | None, typer.Option("--enable/--disable")] = None,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    fields = given(
        name=name,
        type=type_,
        endpoint=endpoint,
        model=model,
        api_key=api_key,
        user_name=user_name,
        password=password,
        workspace=workspace,
        isolation=isolation,
        command=command,
        node=node,
        session_field=session_field,
        session_header=session_header,
        description=description,
        instructions=instructions,
        aliases=alias,
        max_parallel=max_parallel,
        policy=policy,
        only_chats=only_chat,
        only_people=only_person,
        open_chats=open_chat,
        input_price=input_price,
        output_price=output_price,
        day_tokens=day_tokens,
        day_cost=day_cost,
        is_master=master,
        enabled=enabled,
    )
    if context.info_name == "add" and type_ is None:
        fields = {**choose_program(name), **fields}
    if "name" not in fields:
        raise typer.BadParameter("give the agent's name", param_hint="NAME")
    with open_api(home) as api:
        if context.info_name == "add":
            saved = api("POST", "agents", body=fields)
        else:
            saved = api("PUT", "agents", fields["name"], body=fields)
        problem = api.problem_of(saved["name"]) if saved["enabled"] else None
        shown = api("GET", "agents", saved["name"], "config")
    print_agents([shown], running=api.url is not None)
    if problem and problem != shown["status"]["detail"]:
        print(f"It is saved, but its test failed: {plain(problem)}")


agent.command(
    "add",
    help="Add an agent, and test it. Without --type, the programs on PATH are offered.",
    epilog="Example: agw agent add coder --type opencode --endpoint http://127.0.0.1:4096 --master",
)(configure)
agent.command("set", help="Change just the settings given.", epilog="Example: agw agent set coder --disable")(
    configure
)


@agent.command("list")
def list_(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """List the agents and their state."""
    with open_api(home) as api:
        agents = api("GET", "agents")
    if as_json:
        print_json(agents)
    else:
        print_agents(agents, running=api.url is not None)


@agent.command()
def remove(name: Name, home: HomeOption = DEFAULT_HOME) -> None:
    """Remove an agent, and stop its work. What it said stays in the transcripts."""
    with open_api(home) as api:
        api("DELETE", "agents", name)
    print(f"Removed {name}.")
