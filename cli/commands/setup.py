"""`agw setup`."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from agw_actors.backends.installed import Offer, find_programs
from agw_actors.domain.errors import Refused
from agw_actors.settings.home import Home
from agw_actors.settings.running import running_gateway
from cli.api import open_api, running_api
from cli.connecting import add_channel
from cli.main import AGW
from cli.options import DEFAULT_HOME, HomeOption, examples
from cli.output import plain
from cli.programs import ask_settings
from cli.talk import Talk

app = typer.Typer()

_ANSWER_SECONDS = 120


@app.command(epilog=examples("agw setup"))
def setup(home: HomeOption = DEFAULT_HOME) -> None:
    """Find agents, choose the master, connect Feishu, and get a first answer. It is safe to run again."""
    print("1/4 Agents")
    for program, offered in _wanted_agents(home):
        _add_agent(program, offered, home)
    print("\n2/4 The master, which plans tasks and answers what names nobody")
    master = _choose_master(home)
    print("\n3/4 Feishu")
    _connect_feishu(home)
    print("\n4/4 A first answer", flush=True)
    _start(home)
    api = running_api(home)
    greeting = f"@{master} Say hello to your new team, in one sentence. Use no tools."
    if Talk(api, seconds=_ANSWER_SECONDS).ask(greeting) != "completed":
        raise Refused(f"{master} gave no answer. `agw doctor` tests it, and `agw agent set` changes it.")
    print(f"\nAGW runs at {api.url}. `agw down` stops it, and `agw service install` keeps it running.")


def _team(home: Path) -> list[dict[str, Any]]:
    with open_api(home) as api:
        return [agent for agent in api("GET", "agents") if agent["type"] != "demo" and agent["enabled"]]


def _wanted_agents(home: Path) -> Iterator[Offer]:
    team = _team(home)
    if team:
        print(f"You have {', '.join(agent['name'] for agent in team)}.")
    programs: dict[str, dict[str, str]] = {}
    for program, fields in find_programs():
        programs.setdefault(program, fields)  # Its own adapter comes before ACP.
    if not programs:
        print("No agent program is on PATH.")
    for program, fields in programs.items():
        is_new = not any(fields.items() <= agent.items() or agent["name"] == program for agent in team)
        if is_new and typer.confirm(f"Found {program}. Add it?", default=True):
            yield program, fields
    while typer.confirm("Add a model with an OpenAI-compatible API?", default=not _team(home)):
        yield "assistant", {"type": "openai", "endpoint": "http://127.0.0.1:11434/v1"}


def _add_agent(program: str, offered: dict[str, str], home: Path) -> None:
    """After a mistake, it asks again, with the last answers as the defaults."""
    while not _is_kept(offered := ask_settings(program, offered), home):
        if not typer.confirm("Try again?", default=True):
            return


def _is_kept(fields: dict[str, Any], home: Path) -> bool:
    try:
        with open_api(home) as api:
            name = api("POST", "agents", body=fields)["name"]
            problem = api.problem_of(name)
    except Refused as refusal:
        print(f"It was not added: {refusal}")
        return False
    print(f"{name} does not work: {plain(problem)}" if problem else f"{name} works.")
    if not problem or typer.confirm("Keep it all the same?"):
        return True
    with open_api(home) as api:
        api("DELETE", "agents", name)
    return False


def _choose_master(home: Path) -> str:
    if not (team := _team(home)):
        raise Refused("There is no agent yet. Install one and run this again, or try `agw up --demo`.")
    names = [str(agent["name"]) for agent in sorted(team, key=lambda agent: not agent["is_master"])]
    by_spelling, typed = {name.lower(): name for name in names}, names[0] if len(names) == 1 else ""
    while (master := by_spelling.get(typed.strip().lstrip("@").lower())) is None:
        typed = typer.prompt(f"Which of {', '.join(names)}", default=names[0])
    with open_api(home) as api:
        api("PUT", "agents", master, body={"is_master": True})
    print(f"{master} is the master.")
    return master


def _connect_feishu(home: Path) -> None:
    with open_api(home) as api:
        connected = [channel["name"] for channel in api("GET", "channels") if channel["type"] == "feishu"]
    if connected:
        print(f"You have {', '.join(connected)}.")
        return
    if not typer.confirm("Connect Feishu or Lark?", default=True):
        print("`agw channel add` connects a chat platform later.")
        return
    fields = {"name": "feishu", "type": "feishu", "domain": typer.prompt("feishu or lark", default="feishu")}
    if app_id := typer.prompt("Your app's id, or nothing to create one", default="", show_default=False):
        fields["app_id"] = app_id
    try:
        add_channel(fields, home)
    except Refused as refusal:
        print(f"Feishu is not connected: {refusal}\n`agw channel add feishu` tries again.")


def _start(home: Path) -> None:
    up = [*AGW, "up", "--detach", "--home", str(home)]
    if not running_gateway(Home.at(home)) and (code := subprocess.call(up)):
        raise typer.Exit(code)
